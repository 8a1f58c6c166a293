"""Large predictions wait in a temporary file, so that a run's memory does not grow with them."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core.learner import Prediction
from clfzoo.files import no_temporary_room

_SHELVED_BYTES = 250_000  # of one fold: about 10,000 rows of two classes

_Place = tuple[int, tuple[int, ...], np.dtype[Any]]  # an array's offset, shape and type


class Shelf:
    """The file has no name, and lasts as long as any of its predictions."""

    def __init__(self) -> None:
        self._file: Any = None
        self._lock = threading.Lock()

    def keep(self, prediction: Prediction) -> Prediction:
        """Return it as it is if it is small, and otherwise a stand-in that reads it when asked."""
        labels, scores, _ = prediction
        if labels.nbytes + (0 if scores is None else scores.nbytes) < _SHELVED_BYTES:
            return prediction
        return cast(Prediction, ShelvedPrediction(self, prediction))

    def write(self, array: np.ndarray) -> _Place:
        try:
            with self._lock:
                if self._file is None:
                    self._file = tempfile.TemporaryFile(prefix="clfzoo-")  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                offset = self._file.seek(0, 2)
                self._file.write(np.ascontiguousarray(array).data)
                self._file.flush()
        except OSError as error:
            raise no_temporary_room(error) from error
        return offset, array.shape, array.dtype

    def read(self, place: _Place) -> Any:
        offset, shape, kind = place
        array = np.empty(shape, kind)
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(array.data)
        return array


class ShelvedPrediction:
    """Has the fields of a `Prediction`, and is copied or pickled as one."""

    def __init__(self, shelf: Shelf, prediction: Prediction) -> None:
        labels, scores, self.is_probability = prediction
        self._shelf = shelf
        self._labels = shelf.write(labels.astype(np.min_scalar_type(labels.max())))
        self._scores = None if scores is None else shelf.write(scores)

    @property
    def labels(self) -> Ints:
        return np.asarray(self._shelf.read(self._labels), dtype=np.int64)

    @property
    def scores(self) -> Floats | None:
        return self._shelf.read(self._scores) if self._scores else None

    def distribution(self, n_classes: int) -> Floats:
        return Prediction(*self).distribution(n_classes)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.labels, self.scores, self.is_probability))

    def __reduce__(self) -> tuple[Any, ...]:
        return Prediction, tuple(self)
