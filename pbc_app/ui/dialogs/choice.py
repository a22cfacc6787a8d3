"""A drop-down list whose entries stand for values."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QComboBox


class Choice[T](QComboBox):
    """`changed` is called when the user, not the program, picks an entry."""

    def __init__(self, changed: Callable[[], object], titles: Mapping[T, str], value: T) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.offer(titles, value)
        self.activated.connect(lambda _: changed())

    def offer(self, titles: Mapping[T, str], value: T) -> None:
        titles = {**titles} | ({} if value in titles else {value: str(value)})
        self._values = list(titles)
        self.clear()
        self.addItems(list(titles.values()))
        self.show_value(value)

    def show_value(self, value: T) -> None:
        self.setCurrentIndex(self._values.index(value))

    @property
    def value(self) -> T:
        return self._values[self.currentIndex()]
