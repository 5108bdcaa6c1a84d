"""Decoding the pictures, clips and sound that a page or a notebook output holds."""

import base64
import io
import re

import av
import numpy as np
from PIL import Image

_DATA = re.compile(r"data:(image|video)/[\w+]+;base64,([\w+/=]+)")


def _files(html, kind):
    return [io.BytesIO(base64.b64decode(data)) for its, data in _DATA.findall(html) if its == kind]


def frames(html):
    """Each picture, and every frame of every clip."""
    found = [np.array(Image.open(file).convert("RGB")) for file in _files(html, "image")]
    for file in _files(html, "video"):
        with av.open(file) as clip:
            found += [frame.to_ndarray(format="rgb24") for frame in clip.decode(video=0)]
    return found


def clip_seconds(html):
    seconds = []
    for file in _files(html, "video"):
        with av.open(file) as clip:
            stream = clip.streams.video[0]
            seconds.append(float(stream.duration * stream.time_base))
    return seconds


def loudest(html):
    peaks = [0.0]
    for file in _files(html, "video"):
        with av.open(file) as clip:
            for stream in clip.streams.audio:
                peaks += [float(np.abs(block.to_ndarray()).max()) for block in clip.decode(stream)]
    return max(peaks)


def text(html):
    return _DATA.sub("", html)
