"""The import preview's choices about the file as a whole."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox

from pbc_app.files.options import NO_HEADER, DateOrder, DecimalMark, ImportOptions, Layout, join_list, split_list
from pbc_app.files.sheets import Sheet
from pbc_app.ui.dialogs.choice import Choice
from pbc_app.ui.widgets.basics import configured, row

_AUTOMATIC = "Automatic"
_SEPARATORS = {None: _AUTOMATIC, ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space", ":": "Colon"}
_ENCODINGS = {
    None: _AUTOMATIC, "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western (Windows)", "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)", "cp1250": "Central European", "cp1257": "Baltic", "cp1251": "Cyrillic",
    "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp874": "Thai",
    "cp932": "Japanese", "gb18030": "Chinese (simplified)", "cp950": "Chinese (traditional)", "cp949": "Korean",
}  # fmt: skip
_DECIMALS: dict[DecimalMark | None, str] = {None: _AUTOMATIC, ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_DATE_ORDERS: dict[DateOrder | None, str] = {None: _AUTOMATIC, "dmy": "Day first: 31/01", "mdy": "Month first: 01/31"}
_HEADERS = {"found": _AUTOMATIC, "none": "No header", "row": "In row"}


class FileForm(QFormLayout):
    def __init__(self, options: ImportOptions, changed: Callable[[], None]) -> None:
        super().__init__()
        layout = options.layout
        self.sheet = Choice[str | None](changed, {None: _AUTOMATIC}, layout.sheet)
        self.separator = Choice(changed, _SEPARATORS, layout.separator)
        self.encoding = Choice(changed, _ENCODINGS, layout.encoding)
        how = "found" if layout.header_row is None else "row" if layout.header_row else "none"
        self.header = Choice(changed, _HEADERS, how)
        self.header_row = configured(QSpinBox(), minimum=1, maximum=99_999, keyboardTracking=False)
        self.header_row.setValue(layout.header_row or 1)
        self.header_row.valueChanged.connect(lambda: self.header.show_value("row"))
        self.header_row.valueChanged.connect(lambda: changed())
        self.decimal = Choice(changed, _DECIMALS, options.decimal)
        self.date_order = Choice(changed, _DATE_ORDERS, options.date_order)
        self.missing = QLineEdit(join_list(options.missing), placeholderText="such as -999, unknown")
        self.missing.textEdited.connect(lambda: changed())
        self.addRow("Sheet or table", self.sheet)
        self.addRow("Separator", self.separator)
        self.addRow("Encoding", self.encoding)
        self.addRow("Header", row((self.header, 1), self.header_row))
        self.addRow("Decimal mark", self.decimal)
        self.addRow("Dates", self.date_order)
        self.addRow("Missing markers", self.missing)
        self.setRowVisible(self.sheet, layout.sheet is not None)

    def applied_to(self, options: ImportOptions) -> ImportOptions:
        header_row = {"found": None, "none": NO_HEADER, "row": self.header_row.value()}[self.header.value]
        return replace(
            options,
            layout=Layout(self.sheet.value, self.separator.value, self.encoding.value, header_row),
            decimal=self.decimal.value,
            date_order=self.date_order.value,
            missing=split_list(self.missing.text()),
        )

    def show_found(self, sheet: Sheet) -> None:
        """Says what "Automatic" came to, and hides what the format has no use for."""
        found = sheet.layout
        self.sheet.offer({name: name for name in sheet.sheets}, found.sheet)
        for box, value, titles in ((self.separator, found.separator, _SEPARATORS), (self.encoding, found.encoding, {})):
            self.setRowVisible(box, value is not None)
            box.setItemText(0, f"{_AUTOMATIC}: {titles.get(value, value)}" if box.value is None else _AUTOMATIC)
        self.setRowVisible(self.sheet, bool(sheet.sheets))
        self.setRowVisible(3, found.header_row is not None)
        if self.header.value == "found":
            self.header.setItemText(0, _AUTOMATIC if found.header_row else f"{_AUTOMATIC}: none")
            self.header_row.blockSignals(True)
            self.header_row.setValue(found.header_row or 1)
            self.header_row.blockSignals(False)
