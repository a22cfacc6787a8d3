"""The tables that the start page offers."""

from dataclasses import dataclass
from pathlib import Path

from pbc_app.files.resources import RESOURCES


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    file_name: str

    @property
    def path(self) -> Path:
        return RESOURCES / "examples" / self.file_name


EXAMPLES = (
    Example("Iris", "150 flowers, 4 measurements, 3 species. The quickest way to learn the tool.", "iris.csv"),
    Example("Wine", "178 wines, 13 chemical measurements, 3 cultivars.", "wine.csv"),
    Example("Breast cancer", "569 biopsies, 30 measurements of cell nuclei, benign or malignant.", "breast-cancer.csv"),
    Example("Shuttle", "43,500 sensor readings, 9 attributes, 7 classes. Large pure stretches.", "shuttle.csv.gz"),
    Example("Satimage", "4,435 satellite patches, 36 spectral values, 6 kinds of soil.", "satimage.csv.gz"),
    Example("XOR-5", "The parity of 5 bits among 10. The picture shows nothing: ask the machine.", "xor-5.csv"),
)
