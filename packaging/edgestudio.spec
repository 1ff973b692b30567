"""The PyInstaller recipe, for Linux, Windows and macOS. build.py runs it."""

import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

import edgestudio

ROOT = Path(SPECPATH).parent
ICON = os.environ["EDGESTUDIO_ICON"]
UNUSED_MODULES = [
    *("Cython", "IPython", "dask", "distributed", "hypothesis", "mypy", "pytest", "tkinter"),
    "setuptools",
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "Qml", "Quick", "Sql")),
    *(f"scipy.{name}" for name in ("fft", "integrate", "interpolate", "optimize", "signal")),
    *("skimage.io", "skimage.data", "networkx", "imageio", "scipy.stats", "pyqtgraph.examples", "pyqtgraph.opengl", "PIL._avif", "PIL.AvifImagePlugin"),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Network|Pdf|Qml|Quick|VirtualKeyboard|EglF)|/translations/|/plugins/(egl|generic|network|tls)"
    r"|libq(eglfs|linuxfb|minimal|vnc|vkkhr|gtk3)|cv2/data/|mpl-data/(sample_data|images)|/fonts/ttf/(STIX(?!General(Bol)?[.])|cm)"
    # What only Qt's GTK theme and its network module needed.
    r"|^lib(gtk|gdk|atk|atspi|cairo|pango|pixman|epoxy|gio-|thai|datrie|harfbuzz\.so|gssapi|krb5|k5crypto)"
)

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "edgestudio/_resources"),
        (str(ROOT / "README.md"), "edgestudio/_resources"),
        (str(ROOT / "docs"), "edgestudio/_resources/docs"),
        *copy_metadata("numba"),
    ],
    hiddenimports=[
        *(f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf", "svg")),
        *collect_submodules("imagecodecs", lambda name: "._" in name),  # it imports each codec by name, when first used
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
    excludes=UNUSED_MODULES,
    # numba compiles and caches from source files, and Copy code quotes them.
    module_collection_mode={"edgestudio.core.edges.kernels": "py", "edgestudio.detectors.operations": "py"},
)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)
executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="edgestudio",
    icon=None if sys.platform == "linux" else ICON,
    hide_console="hide-early" if sys.platform == "win32" else None,  # one program is the window and the command line
)
folder = COLLECT(executable, binaries, datas, name="edgestudio")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="EdgeStudio.app",
        icon=ICON,
        version=edgestudio.__version__,
        info_plist={"LSBackgroundOnly": False, "NSHighResolutionCapable": True},
    )
