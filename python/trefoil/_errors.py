"""The exceptions, which carry the library's messages."""

import os
from errno import ENOENT
from typing import Any


class Error(Exception):
    """Any failure in the library. The context stays usable."""


class ArgumentError(Error, ValueError):
    """A value is wrong in itself or does not fit the lattice, or an object is closed."""


class FileError(Error, OSError):
    """A file is unreadable, damaged or unknown, or could not be written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file, or the folder for one, does not exist."""

    errno = ENOENT


def file_error(message: str) -> FileError:
    """The library reports the system's cause only in words, which end its message."""
    return MissingFileError(message) if message.endswith(f": {os.strerror(ENOENT)}") else FileError(message)


class OutOfMemoryError(Error, MemoryError):
    """The message gives the size wanted."""


class DeviceError(Error, RuntimeError):
    """There is no GPU, or its driver or compiler failed."""


class NumericError(Error, ArithmeticError):
    """The input is not finite, or a site term is singular."""


class InterruptError(Error):
    """A progress function returned False, or a callback failed on another rank."""


class ConvergenceError(Error):
    """An iteration fell short of its tolerance. `result` is what `check=False` would have returned."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result

    def __reduce__(self) -> tuple[type["ConvergenceError"], tuple[Any, ...]]:
        """Fields cannot be pickled, so only the message goes to another process."""
        return type(self), self.args


class TrefoilWarning(UserWarning):
    """Any warning of Trefoil's, such as a wrong checksum that was to be ignored."""
