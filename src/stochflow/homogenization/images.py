"""Reading segmented images and volumes, as each pixel's index into the phases."""

import zipfile
from collections.abc import Sequence
from contextlib import suppress
from math import prod
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageSequence, TiffImagePlugin

from stochflow.errors import InputError
from stochflow.homogenization.settings import MOST_PIXELS, Microstructures
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.limits import check_archive

Image.MAX_IMAGE_PIXELS = None  # MOST_PIXELS is checked before any are decoded
MANY_VALUES, MOST_PAGE_PIXELS = 12, 200_000_000
Colour = tuple[int, ...]
Spelling = Sequence[float | Colour]
"""One way to name each of an image's distinct values: by a number, or by a colour."""


def read_images(settings: Microstructures) -> dict[str, Array]:
    images: dict[str, Array] = {}
    for path in settings.pictures:
        if str(path) in images:
            raise InputError(f"{path} is among the `images` twice; list it once")
        room = MOST_PIXELS - sum(image.size for image in images.values())
        images[str(path)] = _read(path, settings, room)
    (first, pattern), *others = images.items()
    for name, image in others:
        if image.ndim != pattern.ndim or (settings.stack and image.shape != pattern.shape):
            remedy = "crop the slices to one size" if settings.stack else "give each its own study"
            raise InputError(
                f"{name} is {_size(image.shape)} and {first} is {_size(pattern.shape)}; {remedy}"
            )
    if settings.stack and others:
        if pattern.ndim == 3:
            raise InputError(f"{first} is a volume already; remove `stack`")
        return {f"{first} and {len(others)} more slices": np.stack(list(images.values()))}
    return images


def _size(shape: Sequence[int]) -> str:
    return " × ".join(map(str, shape))


def _read(path: Path, settings: Microstructures, room: int) -> Array:
    phases = _spellings(list(settings.phases or ()))
    try:
        if path.suffix.lower() in (".npy", ".npz"):
            image = _from_numbers(_array(path, settings.array, room), phases)
        elif path.suffix.lower() not in Image.registered_extensions():
            image = _from_numbers(_raw(path, settings, room), phases)
        else:
            image = _picture(path, phases, room)
        image = image.squeeze()
        if image.ndim not in (2, 3) or not image.size:
            raise InputError(f"its shape is {_size(image.shape) or 1}; give an image or a volume")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path} does not fit in memory; crop it") from None
    except (OSError, ValueError, EOFError, SyntaxError, zipfile.BadZipFile) as error:
        reason = str(error).partition(". ")[0][:100]
        raise InputError(
            f"{path} cannot be read ({reason}); save it again as PNG, TIFF or npy"
        ) from None
    return image


def _refuse_past(room: int, pixels: int) -> None:
    if pixels > room:
        raise InputError(f"a study is limited to {MOST_PIXELS:,} pixels; crop the images")


def _array(path: Path, name: str | None, room: int) -> Array:
    content = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(content, np.lib.npyio.NpzFile):
        with content:
            if name not in content and (name or len(content) != 1):
                raise InputError(
                    f"it holds the arrays {', '.join(content)}; choose one with `array`"
                )
            name = name or content.files[0]
            check_archive(path)
            content = content[name]
    _refuse_past(room, content.size)
    if content.dtype.kind not in "buif":
        raise InputError(f"it holds {content.dtype.name} values; save the labels as whole numbers")
    if content.ndim == 3 and content.shape[-1] in (3, 4) and min(content.shape[:2]) > 16:
        raise InputError("its last axis looks like colour channels; save one label per pixel")
    return np.asarray(content)


def _raw(path: Path, settings: Microstructures, room: int) -> Array:
    dtype, size = np.dtype(settings.dtype).newbyteorder("<"), path.stat().st_size
    needed = prod(settings.shape or [0]) * dtype.itemsize
    if settings.shape and size == needed:
        _refuse_past(room, prod(settings.shape))
        return np.fromfile(path, dtype).reshape(settings.shape)
    side = round((size / dtype.itemsize) ** (1 / 3))
    hint = f", perhaps {[side] * 3}" if side**3 * dtype.itemsize == size else ""
    if not settings.shape and path.suffix.lower() not in (".raw", ".bin", ".dat", ".vol", ""):
        raise InputError(
            "this is no image; give PNG, TIFF, npy or npz, or a raw file and its `shape`"
        )
    if not settings.shape:
        raise InputError(f"a raw file does not state its size; add `shape: [z, y, x]`{hint}")
    raise InputError(
        f"it has {size:,} bytes, but `shape: {settings.shape}` of {settings.dtype} needs "
        f"{needed:,}; correct `dtype` or `shape`{hint}"
    )


def _picture(path: Path, phases: dict[float | Colour, int], room: int) -> Array:
    with Image.open(path) as file:
        _refuse_past(room, prod(file.size) * getattr(file, "n_frames", 1))
        frames = [_frame(frame, phases) for frame in ImageSequence.Iterator(file)]
    if len({frame.shape for frame in frames}) > 1:
        raise InputError("its pages differ in size; save one image, or equal slices, per file")
    return np.stack(frames)


def _frame(frame: Image.Image, phases: dict[float | Colour, int]) -> Array:
    if prod(frame.size) > MOST_PAGE_PIXELS:
        raise InputError(f"a picture is limited to {MOST_PAGE_PIXELS:,} pixels; crop or tile it")
    if frame.mode[0] in "IF":
        return _from_numbers(np.asarray(frame), phases)
    if frame.mode in ("1", "L", "P"):
        indexed = frame.convert("L") if frame.mode == "1" else frame
        pixels, values = np.asarray(indexed), np.flatnonzero(indexed.histogram())
        swatch = indexed.crop((0, 0, len(values), 1))  # keeps the palette and the transparency
        swatch.frombytes(bytes(values.tolist()))
        colours = np.asarray(swatch.convert("RGBA"))[0]
    else:
        pixels = np.asarray(frame.convert("RGBA")).view("<u4")[..., 0]
        values = np.unique(pixels)
        colours = values.view(np.uint8).reshape(-1, 4)
    spellings: list[Spelling] = [list(map(tuple, colours.tolist()))]
    if frame.mode == "P":
        spellings.insert(0, values.tolist())
    if np.all(colours[:, :3] == colours[:, :1]) and len(set(colours[:, 0])) == len(colours):
        greys = colours[:, 0]
        # Pillow inverts a TIFF whose zero is white. Its labels are the numbers in the file.
        if isinstance(frame, TiffImagePlugin.TiffImageFile) and frame.tag_v2.get(262) == 0:
            greys = 255 - greys
        spellings.insert(int(_labels_are_indices(frame, phases)), greys.tolist())
        if frame.mode == "1":
            spellings.insert(0, (greys // 255).tolist())
    return _indexed(pixels, values, spellings, phases)


def _labels_are_indices(frame: Image.Image, phases: dict[float | Colour, int]) -> bool:
    """Judged by the palette, so that an image of one phase is read like the others."""
    greys = (frame.getpalette() or [])[::3][: len(phases)]
    return sum(index in phases for index in range(len(greys))) > len(set(greys) & set(phases))


def _from_numbers(pixels: Array, phases: dict[float | Colour, int]) -> Array:
    values = np.unique(pixels)
    as_typed = values[: 2**17].astype(str if values.dtype.kind == "f" else float).astype(float)
    return _indexed(pixels, values, [as_typed.tolist()], phases)


def _spellings(labels: list[str]) -> dict[float | Colour, int]:
    phases: dict[float | Colour, int] = {}
    for index, label in enumerate(labels):
        if (key := _parse(label)) in phases:
            raise InputError(
                f"the phases {labels[phases[key]]} and {label} are one label; remove one"
            )
        phases[key] = index
    return phases


def _parse(label: str) -> float | Colour:
    with suppress(ValueError):
        return float(label)
    with suppress(ValueError):
        return (*ImageColor.getrgb(label.strip()), 255)[:4]
    raise InputError(
        f"the phase '{label}' is neither a label nor a colour; write its pixels' value, as in "
        f'`255` or `"#ff0000"`, and put `name: {label}` inside'
    )


def _indexed(
    pixels: Array, values: Array, spellings: list[Spelling], phases: dict[float | Colour, int]
) -> Array:
    """By the first spelling under which every value has a phase."""
    unknown = [[each for each in spelling if each not in phases] for spelling in spellings]
    missing, spelling = min(zip(unknown, spellings, strict=True), key=lambda pair: len(pair[0]))
    if len(missing) > MANY_VALUES:
        raise InputError(
            f"it has {len(values):,} different values, as a photograph or a JPEG has; segment it "
            "into one label per phase, and save it as PNG or TIFF"
        )
    if missing:
        raise InputError(
            f"`phases` has no material for {', '.join(map(_written, missing))}; add each, or "
            "correct the labels there"
        )
    lookup = np.array([phases[each] for each in spelling], np.min_scalar_type(len(phases) - 1))
    image = np.empty(pixels.shape, lookup.dtype)
    for layer in np.ndindex(pixels.shape[:1]):  # bounds the memory of the search
        image[layer] = lookup[np.searchsorted(values, pixels[layer])]
    return image


def _written(value: float | Colour) -> str:
    if isinstance(value, tuple):
        return f'the colour "#{bytes(value[: 3 if value[3] == 255 else 4]).hex()}"'
    return f"the label {value:.15g}"
