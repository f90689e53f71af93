"""Light and dark colours."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from fairdesk.assets import asset

Mode = Literal["system", "light", "dark"]

# The last has the arrows and signs that the first two lack. Other scripts come from the system.
FONT_FILES = ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf", "NotoSansMath-Regular.ttf")
FONT_FAMILIES = ["Noto Sans", "Noto Sans Math"]
SMALLEST_POINTS = 9.0


class Colours(NamedTuple):
    page: str
    panel: str
    text: str
    muted: str
    rule: str
    accent: str
    on_accent: str
    accent_wash: str
    warning: str
    warning_wash: str
    error: str
    error_wash: str


LIGHT = Colours(
    page="#ffffff",
    panel="#f2f4f7",
    text="#1c2430",
    muted="#566173",
    rule="#ccd3dd",
    accent="#0b63a5",
    on_accent="#ffffff",
    accent_wash="#e4f0fa",
    warning="#a85400",
    warning_wash="#fdf2df",
    error="#b3261e",
    error_wash="#fce9e7",
)
DARK = Colours(
    page="#1b1f26",
    panel="#262c36",
    text="#e8ecf2",
    muted="#a6b0bf",
    rule="#454e5c",
    accent="#6bb8f0",
    on_accent="#10151c",
    accent_wash="#1f3447",
    warning="#f2b04c",
    warning_wash="#3b2f1a",
    error="#ff8a80",
    error_wash="#42221f",
)


class _Theme(QObject):
    """Whatever paints itself reads `theme.colours` and repaints on `theme.changed`."""

    changed = Signal()
    colours = LIGHT
    # For each window to set. As the application's, it would make building a page three times as
    # slow, since Qt then restyles every widget whenever one of its ancestors gets a parent.
    style_sheet = ""

    def apply(self, mode: Mode) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
        if colours is self.colours and self.style_sheet:
            return
        if not self.style_sheet:
            app.setFont(_shipped_font(app.font().pointSizeF()))
        self.colours = colours
        app.setPalette(_palette(colours))
        self.style_sheet = _style_sheet(colours, app.font().pointSizeF())
        self.changed.emit()


theme = _Theme()


def _shipped_font(system_points: float) -> QFont:
    """The same letters on every system, and as large as the analyst has set the system's."""
    for name in FONT_FILES:
        QFontDatabase.addApplicationFont(str(asset("fonts", name)))
    font = QFont(FONT_FAMILIES)
    # Letters keep their designed widths, so that lines break alike on every system.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setPointSizeF(max(system_points, SMALLEST_POINTS))
    return font


def _palette(colours: Colours) -> QPalette:
    palette = QPalette(QColor(colours.panel), QColor(colours.page))
    role = QPalette.ColorRole
    for colour, roles in (
        (colours.page, (role.Window, role.Base)),
        (colours.panel, (role.Button, role.AlternateBase, role.ToolTipBase)),
        (colours.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(colours.muted)
    faded.setAlpha(150)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette


def _style_sheet(c: Colours, points: float) -> str:
    return f"""
        QLabel[tone="title"] {{ font-size: {points * 1.7:.1f}pt; font-weight: 600; }}
        QLabel[tone="heading"] {{ font-size: {points * 1.25:.1f}pt; font-weight: 600; }}
        QLabel[tone="strong"] {{ font-weight: 600; }}
        QLabel[tone="lead"] {{ font-size: {points * 1.15:.1f}pt; }}
        QLabel[tone="note"] {{ color: {c.muted}; }}
        QFrame[tone="card"] {{ border: 1px solid {c.rule}; border-radius: 6px; }}
        QFrame[tone="info"] {{ background: {c.accent_wash}; border-left: 3px solid {c.accent}; }}
        QFrame[tone="caution"] {{
            background: {c.warning_wash}; border-left: 3px solid {c.warning}; }}
        QFrame[tone="error"] {{ background: {c.error_wash}; border-left: 3px solid {c.error}; }}
        QPushButton[tone="primary"] {{
            background: {c.accent}; color: {c.on_accent}; font-weight: 600; padding: 5px 20px;
            border: 2px solid {c.accent}; border-radius: 4px; }}
        QPushButton[tone="primary"]:focus {{ border-color: {c.text}; }}
        QPushButton[tone="primary"]:disabled {{
            background: {c.panel}; color: {c.muted}; border-color: {c.rule}; }}
        QPushButton[tone="link"] {{
            color: {c.accent}; border: 1px solid transparent; padding: 2px; text-align: left;
            text-decoration: underline; }}
        QPushButton[tone="link"]:focus {{ border: 1px dotted {c.text}; }}
        QListWidget#pages {{ background: {c.panel}; border: none; padding: 8px 0; outline: none; }}
        QListWidget#pages::item {{ padding: 8px 14px; border-left: 3px solid transparent; }}
        QListWidget#pages::item:selected {{
            background: {c.accent_wash}; color: {c.text}; border-left-color: {c.accent}; }}
        QListWidget#pages::item:selected:focus {{ background: {c.accent}; color: {c.on_accent}; }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {c.rule}; padding-top: 6px; }}
        QTabBar::tab {{
            padding: 6px 11px; color: {c.muted}; border: 1px solid transparent;
            border-bottom: 3px solid transparent; }}
        QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
        QTabBar::tab:selected:focus {{ background: {c.accent_wash}; }}
        QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked,
        QRadioButton::indicator:unchecked {{
            border: 1px solid {c.muted}; background: {c.page}; width: 12px; height: 12px; }}
        QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
        QCheckBox::indicator:unchecked:focus {{ background: {c.accent_wash}; }}
        QLineEdit, QPlainTextEdit {{
            background: {c.page}; border: 1px solid {c.muted}; border-radius: 2px; padding: 2px; }}
        QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {c.accent}; }}
        QTableView, QTreeView, QListWidget {{ border: 1px solid {c.rule}; }}
        QTableView:focus, QTreeView:focus, QListWidget:focus {{ border-color: {c.accent}; }}
        QScrollArea {{ border: 1px solid transparent; }}
        QScrollArea:focus {{ border: 1px dotted {c.text}; }}
        QTableView::item {{ padding: 0 4px; }}
        QHeaderView {{ background: {c.panel}; }}
        QHeaderView::section {{
            background: {c.panel}; padding: 3px 7px; border: none;
            border-bottom: 1px solid {c.rule}; }}
        QStatusBar {{ background: {c.panel}; }}
    """
