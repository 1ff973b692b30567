"""The light and the dark theme. Qt's own colour scheme does nothing under X11, so the palettes are set here."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from edgestudio.files.folders import resource
from edgestudio.render.colours import FAILED, PASSED


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    button: str
    hover: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    selection: str
    handle: str
    warning: str
    note: str
    canvas: str


THEMES = {
    "dark": Theme(
        window="#22262d",
        base="#1a1d23",
        button="#2d323b",
        hover="#383e49",
        line="#3a404b",
        text="#e4e7ec",
        muted="#9ba4b2",
        faint="#646c79",
        accent="#3b86e0",
        selection="#27415f",
        handle="#e4e7ec",
        warning="#f0b95a",
        note="#3d3524",
        canvas="#111317",
    ),
    "light": Theme(
        window="#f3f4f7",
        base="#ffffff",
        button="#ffffff",
        hover="#e4e8ee",
        line="#d3d8e0",
        text="#1d232b",
        muted="#5b6673",
        faint="#a3abb6",
        accent="#1f6fd0",
        selection="#d6e6fa",
        handle="#ffffff",
        warning="#9a5b00",
        note="#fdf0d0",
        canvas="#dde1e7",
    ),
}
MARK_COLOURS = {
    "fine": "#2ca25f",
    "model wrong": "#e8702a",
    "truth wrong": "#2f8fe0",
    "ambiguous": "#c265c9",
    "comment": "#7d8794",
    "done": "#2ca25f",
    "drawn": "#c9a400",
    "passed": PASSED,
    "failed": FAILED,
}


def apply_theme(theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    for colour, roles in (
        (theme.base, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for colour_role in roles:
            palette.setColor(colour_role, QColor(colour))
    for colour_role in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, colour_role, QColor(theme.faint))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    template = Template(resource("theme.qss").read_text("utf-8"))
    sheet = template.substitute(asdict(theme), icons=resource("icons").as_posix())
    if application.styleSheet() != sheet:
        application.setStyleSheet("")  # widgets under a sheet keep the palette that they had
        application.setPalette(palette)
        application.setStyleSheet(sheet)


def icon(name: str, colour: str = "", side: int = 60) -> QIcon:
    drawing = resource(f"icons/{name}.svg").read_text("utf-8").replace("currentColor", colour)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    return QIcon(QPixmap.fromImage(image))


def swatch(colour: str, filled: bool = True) -> QPixmap:
    pixmap = QPixmap(24, 24)
    pixmap.fill(QColor("#7d8794"))
    with QPainter(pixmap) as painter:
        painter.fillRect(2, 2, 20, 20, QColor(colour))
        if not filled:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.fillRect(5, 5, 14, 14, QColor(colour))
    return pixmap


def swatch_icon(colour: str, filled: bool = True) -> QIcon:
    """Makes a swatch that keeps its colour in a selected row, where Qt would otherwise tint it."""
    untinted = QIcon(swatch(colour, filled))
    untinted.addPixmap(swatch(colour, filled), QIcon.Mode.Selected)
    return untinted
