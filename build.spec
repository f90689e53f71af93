# PyInstaller's recipe for the desktop bundle. `python3 scripts/bundle.py` builds and tests it.

import re
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

ROOT = Path(SPECPATH)
WORK = Path(workpath)
sys.path.insert(0, str(ROOT))

from fairdesk.version import __version__ as VERSION
from scripts.licences import SYSTEM, unshipped_modules, without_fonts, write_licences

# Stripping damages the libraries in numpy.libs and scipy.libs, so only these lose their symbols.
STRIPPED = ("libpython*", "pyarrow/*.so.*", "**/*.cpython-*.so", "**/*.abi3.so")

UNUSED_MODULES = [
    *unshipped_modules(),
    "tkinter",
    # GNU readline is under the GPL.
    "readline",
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtSql", "PySide6.QtDBus"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow._substrait"),
    *("pyarrow.tests", "pyarrow.cuda", "pyarrow.orc", "pyarrow._orc"),
    *("pyarrow._s3fs", "pyarrow._gcsfs", "pyarrow._azurefs", "pyarrow._hdfs", "sqlite3"),
    *("lxml.objectify", "lxml.html", "lxml.isoschematron"),
    # Only parts of scikit-learn and pyqtgraph that fairdesk never calls import these.
    *("scipy.cluster", "scipy.datasets", "scipy.io", "scipy.signal", "sklearn.datasets"),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Pdf|VirtualKeyboard|Network|EglFS|EglFs)|libreadline"
    r"|Qt/translations/|plugins/(tls|networkinformation|generic|egldeviceintegrations)/"
    r"|platforms/libq(vnc|eglfs|linuxfb|vkkhrdisplay|minimal)|platformthemes/libqgtk3"
    r"|imageformats/libq(pdf|tiff|webp|wbmp|tga|icns)"
    r"|arrow(_python)?_(flight|s3|gcs|azure)|libarrow_python\w*\.so(\.\d+\.0\.0)?$"
    r"|pyarrow/(include|includes|src|tests)/|arrow_substrait\.dll|pyqtgraph/icons/peegee/"
    r"|\.(pyx|pxd|pxi|pyi|tp)$|sklearn/datasets/"
    r"|PySide6/translations/|opengl32sw|platforms/q(direct2d|minimal)|styles/qmodernwindows"
    r"|imageformats/q(pdf|tiff|webp|wbmp|tga|icns)|qtvirtualkeyboard|pyarrow/\w+\.lib$"
    # Windows 10 has these, and a copy from the build machine would be used in their place.
    r"|^(api-ms-win-[\w-]+|ucrtbase|icuuc|icu[a-z]+\d+|mscms|bcryptprimitives)\.dll$"
)


def own_modules():
    for path in sorted(ROOT.glob("fairdesk/**/*.py")):
        yield ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def shipped_copy(source):
    if not Path(source).name.startswith("_typst."):
        return source
    copy = WORK / Path(source).name
    copy.write_bytes(without_fonts(Path(source).read_bytes()))
    return str(copy)


def without_orphans(binaries):
    """Without the system libraries that only a part left out above had needed."""
    system = {name: source for name, source, _ in binaries if source.startswith(SYSTEM)}
    waiting = [source for name, source, kind in binaries if name not in system and kind != "SYMLINK"]
    needed = set()
    while waiting:
        headers = subprocess.check_output(["objdump", "-p", waiting.pop()], text=True)
        for name in set(re.findall(r"NEEDED\s+(\S+)", headers)) & system.keys() - needed:
            needed.add(name)
            waiting.append(system[name])
    kept = needed | {name for name in system if "python" in name}
    return [entry for entry in binaries if entry[0] in kept or entry[0] not in system]


def icon_file(suffix):
    from PySide6.QtGui import QImageReader

    path = WORK / f"fairdesk{suffix}"
    QImageReader(str(ROOT / "resources/icon.svg")).read().save(str(path))
    return str(path)


analysis = Analysis(
    [str(ROOT / "fairdesk/__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "fairdesk/resources"),
        # python-docx reaches its templates through this folder, which would otherwise not exist.
        (str(ROOT / "resources/licences/README.txt"), "docx/parts"),
        # It looks its own version up when it is imported.
        *copy_metadata("fast-sugiyama"),
    ],
    # Pages are imported by name, and these libraries load parts of themselves likewise.
    hiddenimports=[*own_modules(), *collect_submodules("pyreadstat"), *collect_submodules("chardet")],
    excludes=UNUSED_MODULES,
    # Unpacking an archive of the modules slows the start, and Windows would hold two copies of it.
    noarchive=True,
)
# fairdesk starts no other process, and this hook's imports would go before the first window.
analysis.scripts[:] = [entry for entry in analysis.scripts if entry[0] != "pyi_rth_multiprocessing"]
for files in (analysis.binaries, analysis.datas):
    files[:] = [entry for entry in files if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
if sys.platform == "linux":
    # The build machine's copy of these would clash with a newer desktop's graphics drivers.
    analysis.binaries[:] = without_orphans(
        [entry for entry in analysis.binaries if not entry[0].startswith(("libstdc++", "libgcc_s"))]
    )
analysis.binaries[:] = [(name, shipped_copy(path), kind) for name, path, kind in analysis.binaries]

licences = WORK / "licences"
write_licences(licences, (source for _, source, _ in analysis.binaries))
if sys.platform == "darwin":
    # The app is signed as it is made, and a file added afterwards would break the seal.
    analysis.datas += Tree(str(licences), prefix="licences")

archive = PYZ(analysis.pure)
icon = {"win32": ".ico", "darwin": ".icns"}.get(sys.platform)
icon = icon and icon_file(icon)


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("fairdesk", console=sys.platform == "linux")]
if sys.platform == "win32":
    # A Windows program either has a console or never has one.
    programs.append(program("fairdesk-cli", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="fairdesk")
bundle = Path(DISTPATH, "fairdesk")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="fairdesk.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="fairdesk",
        info_plist={
            "LSMinimumSystemVersion": "14.0",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "fairdesk project",
                    "CFBundleTypeExtensions": ["fairdesk"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
else:
    shutil.copytree(licences, bundle / "licences")
if sys.platform == "win32":
    shutil.copy(icon, bundle)
if sys.platform == "linux":
    shutil.copy(ROOT / "resources/linux/install.sh", bundle)
    files = {path for pattern in STRIPPED for path in (bundle / "_internal").glob(pattern)}
    subprocess.run(["strip", *(path for path in files if not path.is_symlink())], check=True)
