"""The model file: a skops archive with one more member, a header that plain JSON tools can read."""

import hashlib
import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import metadata
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from clfzoo.data.limits import check_expansion
from clfzoo.data.notes import listing, shortened
from clfzoo.errors import InputError
from clfzoo.models import format_2
from clfzoo.models.class_names import locate_classes
from clfzoo.models.format_2 import Node
from clfzoo.runner.experiments import installed_versions

FORMAT = 3
HEADER = "clfzoo.json"

# skops describes each object as a node of this member, with its `__module__` and `__class__`.
_NODES = "schema.json"
_OWN = "<clfzoo>"  # stands in the file for the module of any of clfzoo's classes
_ZIP = b"PK\x03\x04"
_NOT_NEEDED_TO_READ = ("python", "optuna")


class Header(NamedTuple):
    format: int
    versions: dict[str, str]
    definition: str  # the steps and the classifier, by their registered names
    sha256: str  # of the other members


def current_versions() -> dict[str, str]:
    return installed_versions() | {"skops": metadata.version("skops")}


def pack(content: Any, definition: str) -> bytes:
    import skops.io  # it imports all of scikit-learn

    buffer = io.BytesIO(_rewritten(skops.io.dumps(content), _drop_modules, ZIP_DEFLATED))
    with ZipFile(buffer, "a") as archive:
        header = Header(FORMAT, current_versions(), definition, checksum(archive))
        archive.writestr(HEADER, json.dumps(header._asdict(), indent=1))
    return buffer.getvalue()


def _rewritten(data: bytes, edit: Callable[[list[Node]], None], compression: int) -> bytes:
    """A copy of an archive, with its nodes edited in place."""
    nodes = []

    def collect(node: Node) -> Node:
        if isinstance(node.get("__module__"), str):
            nodes.append(node)
        return node

    buffer = io.BytesIO()
    with (
        ZipFile(io.BytesIO(data)) as old,
        ZipFile(buffer, "w", compression, compresslevel=1) as new,
    ):
        root = json.loads(old.read(_NODES), object_hook=collect)
        edit(nodes)
        for name in old.namelist():
            new.writestr(name, json.dumps(root) if name == _NODES else old.read(name))
    return buffer.getvalue()


def _drop_modules(nodes: list[Node]) -> None:
    own = [node for node in nodes if node["__module__"].startswith("clfzoo.")]
    modules = locate_classes({node["__class__"] for node in own})
    for node in own:
        if modules.get(node["__class__"]) == node["__module__"]:
            node["__module__"] = _OWN


def _restore_modules(nodes: list[Node]) -> None:
    own = [node for node in nodes if node["__module__"] == _OWN]
    modules = locate_classes({node["__class__"] for node in own})
    for node in own:
        if node["__class__"] not in modules:
            raise ValueError(f"this clfzoo has no class {node['__class__']}")
        node["__module__"] = modules[node["__class__"]]


def _for_skops(data: bytes, header: Header) -> bytes:
    """The archive with each class where it now lives."""
    edit = format_2.upgrade_nodes if header.format == 2 else _restore_modules
    return _rewritten(data, edit, ZIP_STORED)


def checksum(archive: ZipFile) -> str:
    digest = hashlib.sha256()
    for name in sorted(set(archive.namelist()) - {HEADER}):
        digest.update(name.encode() + hashlib.sha256(_member(archive, name)).digest())
    return digest.hexdigest()


def _member(archive: ZipFile, name: str) -> bytes:
    """`ZipFile.read` would unpack all that there is, whatever size the archive declares."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _check_size(archive: ZipFile, on_disk: int) -> None:
    members = archive.infolist()
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise _not_a_model()
    in_memory = sum(member.file_size for member in members)
    check_expansion(in_memory, on_disk, "It is damaged, or must be trained on fewer rows.")


def checked_header(data: bytes) -> Header:
    """Read the header, and check the rest against it. Nothing is loaded or imported."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if HEADER not in archive.namelist():
                raise _not_a_model()
            _check_size(archive, len(data))
            fields = json.loads(_member(archive, HEADER))
            if fields["format"] > FORMAT:
                raise InputError(
                    f"The model has format {fields['format']}, and this clfzoo reads up to "
                    f"{FORMAT}. Install clfzoo {fields['versions']['clfzoo']} or later."
                )
            if fields["format"] < 2:
                raise InputError(
                    f"The model has format {fields['format']}, from before clfzoo's first "
                    "release, and can no longer be read. Train it again."
                )
            versions = {name: str(version) for name, version in fields["versions"].items()}
            header = Header(fields["format"], versions, str(fields["definition"]), fields["sha256"])
            if checksum(archive) != header.sha256:
                raise ValueError("its checksum does not match")
            return header
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and json raise many kinds for bad bytes
        raise (_damaged(error) if data.startswith(_ZIP) else _not_a_model()) from error


def unpack(data: bytes, header: Header, trust: Iterable[str] = ()) -> Any:
    """Load what `pack` saved, if each type in it is trusted."""
    from clfzoo.models.trust import strangers_among, types_in

    named = {name.replace(":", ".") for name in trust}
    if header.format == 2:
        named |= format_2.TRUSTED
    with _reading(header):
        data = _for_skops(data, header)
        types = types_in(data)
        if strangers := strangers_among(types - named, header.definition):
            raise _untrusted(sorted(strangers), header)
        return _loaded(data, types)


def unpack_own(data: bytes) -> tuple[Any, list[str]]:
    """Load what this process has just packed, and name the types that others must trust."""
    from clfzoo.models.trust import strangers_among, types_in

    header = checked_header(data)
    data = _for_skops(data, header)
    types = types_in(data)
    strangers = sorted(strangers_among(types, header.definition))
    with _reading(header):
        return _loaded(data, types), strangers


def _loaded(data: bytes, types: set[str]) -> Any:
    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning

    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        return skops.io.loads(data, trusted=sorted(types))


@contextmanager
def _reading(header: Header) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise unreadable(header, error) from error


def changed_versions(header: Header) -> dict[str, str]:
    """The libraries that were at another version when the model was saved, with that version."""
    now = current_versions()
    return {
        name: version
        for name, version in header.versions.items()
        if now.get(name) != version and name not in _NOT_NEEDED_TO_READ
    }


def unreadable(header: Header, error: Exception) -> InputError:
    if not (changed := changed_versions(header)):
        return InputError(f"Cannot load the model ({cause(error)}). Train it again.")
    wanted = ", ".join(f"{name} {version}" for name, version in changed.items())
    return InputError(
        f"The installed libraries cannot read the model ({cause(error)}). "
        f"Install {wanted}, which saved it, or train it again."
    )


def cause(error: Exception) -> str:
    return shortened(str(error), 150).rstrip(".") or type(error).__name__


def _untrusted(names: list[str], header: Header) -> InputError:
    installed = current_versions()
    plugins = [name for name in header.versions if " " in name and name not in installed]
    hint = f" It was saved with {listing(plugins)}, not installed here." if plugins else ""
    return InputError(
        f"The model holds types that clfzoo does not trust, and loading them could run any code."
        f"{hint} If you trust its author, add --trust {','.join(names)}"
    )


def _not_a_model() -> InputError:
    return InputError("This is not a clfzoo model. Name a file that `clfzoo train` wrote.")


def _damaged(error: Exception) -> InputError:
    return InputError(f"The model file is damaged ({cause(error)}). Copy or train it again.")
