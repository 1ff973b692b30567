"""The PyInstaller recipe, for Linux, Windows and macOS. build.py runs it."""

import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)
import edgestudio
from notices import notices

ROOT = Path(SPECPATH).parent
ICON = os.environ["EDGESTUDIO_ICON"]
CONTENTS = "edgestudio-files"  # the uninstaller removes this folder whole, so no other program may have its name
UNUSED_MODULES = [
    *("Cython", "IPython", "dask", "distributed", "hypothesis", "mypy", "pytest", "tkinter"),
    *("setuptools", "pygments", "rich"),
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "Qml", "Quick", "Sql")),
    *("skimage.io", "skimage.data", "networkx", "imageio", "pyqtgraph.examples", "pyqtgraph.opengl", "PIL._avif", "PIL.AvifImagePlugin"),
]
# The codecs of PNG files, MAT-files and the compressions that TIFF files use.
CODECS = "shared shared_cython imcd ccitt deflate jpeg2k jpeg8 jpegxl jpegxr lerc ljpeg lzma png webp zlib zstd".split()
UNUSED_FILES = re.compile(
    r"Qt6?(Network|Pdf|Qml|Quick|VirtualKeyboard|EglF)|/translations/|/plugins/(egl|generic|network|tls)"
    r"|libq(eglfs|linuxfb|minimal|vnc|vkkhr|gtk3)|cv2/data/|mpl-data/(sample_data|images)|/fonts/ttf/(STIX(?!General(Bol)?[.])|cm)"
    r"|opengl32sw|opencv_videoio_ffmpeg|capi/(lib)?onnxruntime[.]|^(lib)?onnxruntime[.]"
    r"|^(ucrtbase|api-ms-win-)"  # Windows 10 always takes its own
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
        *(f"imagecodecs._{name}" for name in CODECS),  # it imports each codec by name, when first used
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
notices_file = Path(workpath) / "NOTICES.txt"
notices_file.write_text(notices(source for _, source, _ in (*analysis.pure, *binaries, *datas) if source), "utf-8")
datas.append(("edgestudio/_resources/NOTICES.txt", str(notices_file), "DATA"))

archive = PYZ(analysis.pure)


def executable(name, **details):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, contents_directory=CONTENTS, **details)


if sys.platform == "win32":  # a program there either has a console or has none
    from PyInstaller.utils.win32 import versioninfo as info

    texts = {"FileDescription": "EdgeStudio", "ProductName": "EdgeStudio", "ProductVersion": edgestudio.__version__}
    numbers = (*map(int, edgestudio.__version__.split(".")), 0)
    in_english = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    languages = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    version = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([in_english]), languages])
    executables = [
        executable("edgestudio", icon=ICON, version=version),
        executable("edgestudio-window", icon=ICON, version=version, console=False),
    ]
else:
    executables = [executable("edgestudio")]
folder = COLLECT(*executables, binaries, datas, name="edgestudio")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="EdgeStudio.app",
        icon=ICON,
        version=edgestudio.__version__,
        info_plist={
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "EdgeStudio project",
                    "CFBundleTypeExtensions": ["edgestudio"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
