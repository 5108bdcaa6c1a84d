"""Small videos made for tests. Each frame shows its own number as stripes."""

from contextlib import ExitStack
from fractions import Fraction

import av
import numpy as np

from vurf_nb.media.encoding.muxing import AAC_OPTIONS

BITS = 12
CODECS = {".webm": "libvpx-vp9", ".avi": "mpeg4"}
QUICK = {
    "libx264": {"preset": "veryfast", "crf": "18", "sc_threshold": "0", "b_strategy": "0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
    "libvpx": {"deadline": "realtime", "cpu-used": "8", "b": "2M"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "b": "2M"},
}


def numbered(number, size=(192, 64)):
    bits = number >> (np.arange(size[0]) * BITS // size[0]) & 1
    return np.tile((30 + 190 * bits).astype(np.uint8)[None, :, None], (size[1], 1, 3))


def noisy(number, size):
    """As `numbered`, with bands of noise that give each frame about the same bytes."""
    pixels = numbered(number, size)
    pixels[:12], pixels[-12:] = np.random.default_rng(number).integers(0, 255, (2, 12, size[0], 3))
    return pixels


def number_on(pixels):
    row = pixels[pixels.shape[0] // 2, :, 1]
    middles = ((np.arange(BITS) + 0.5) * len(row) / BITS).astype(int)
    return int(((row[middles] > 128) << np.arange(BITS)).sum())


def numbered_array(count, first=0, size=(192, 64)):
    return np.stack([numbered(first + n, size) for n in range(count)])


def write_clip(
    path,
    count=50,
    *,
    fps=25,
    size=(192, 64),
    first=0,
    codec=None,
    times_s=None,
    draw=numbered,
    sound=None,
    options=None,
    muxing=None,
    prepare=None,
):
    """`sound` is mono samples at 16 kHz, stored first. `prepare` is passed the video stream."""
    codec = codec or CODECS.get(path.suffix, "libx264")
    clock = Fraction(1, 1000) if times_s else 1 / Fraction(fps)
    with av.open(f"file:{path}", "w", options=muxing or {}) as container:
        audio = None
        if sound is not None:
            audio = container.add_stream("aac", 16000, layout="mono", options=dict(AAC_OPTIONS))
        chosen = {"g": "12", **QUICK.get(codec, {"b": "4M"}), **(options or {})}
        stream = container.add_stream(codec, fps, options=chosen)
        stream.codec_context.width, stream.codec_context.height = size
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.codec_context.time_base = clock
        if prepare:
            prepare(stream)
        if audio:
            block = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
            block.sample_rate, block.pts = 16000, 0
            container.mux(audio.encode(block) + audio.encode(None))
        for n in range(len(times_s) if times_s else count):
            frame = av.VideoFrame.from_ndarray(draw(first + n, size), "rgb24")
            frame.pts, frame.time_base = round(times_s[n] * 1000) if times_s else n, clock
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def remux(source, target, *, shift_s=0.0, repeats=1, kinds=("video", "audio"), muxing=None):
    """A stream copy. A negative shift cuts as `ffmpeg -ss -c copy` does, by an edit list."""
    with av.open(str(source)) as old, av.open(str(target), "w", options=muxing or {}) as new:
        streams = [old.streams.get({kind: 0})[0] for kind in kinds if getattr(old.streams, kind)]
        copies = {stream.index: new.add_stream_from_template(stream) for stream in streams}
        length_s = float(streams[0].duration * streams[0].time_base)
        for lap in range(repeats):
            with av.open(str(source)) as again:
                for packet in again.demux(*(again.streams[index] for index in copies)):
                    if packet.size:
                        shift = round((shift_s + lap * length_s) / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copies[packet.stream_index]
                        new.mux(packet)
    return target


def merge(target, *sources, languages=()):
    """All the streams of the sources in one file. `languages` are those of the sound tracks."""
    with ExitStack() as stack, av.open(str(target), "w") as new:
        olds = [stack.enter_context(av.open(str(source))) for source in sources]
        copies = [[new.add_stream_from_template(stream) for stream in old.streams] for old in olds]
        for stream, language in zip(new.streams.audio, languages, strict=False):
            stream.metadata["language"] = language
        for old, streams in zip(olds, copies, strict=True):
            for packet in old.demux():
                if packet.size:
                    packet.stream = streams[packet.stream_index]
                    new.mux(packet)
    return target


def write_sound(path, *channels):
    """Each channel is samples at 16 kHz."""
    layout = ("mono", "stereo")[len(channels) - 1]
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", 16000, layout=layout, options=dict(AAC_OPTIONS))
        block = av.AudioFrame.from_ndarray(np.float32(channels), "fltp", layout)
        block.sample_rate, block.pts = 16000, 0
        container.mux(stream.encode(block) + stream.encode(None))
    return path


def concatenate(target, *sources):
    """As `cat` joins files."""
    target.write_bytes(b"".join(source.read_bytes() for source in sources))
    return target


def beeps(duration_s, *starts_s):
    """Silence, with a tenth of a second of tone at each start."""
    times = np.arange(round(duration_s * 16000)) / 16000
    sounding = sum((times >= start) & (times < start + 0.1) for start in starts_s)
    return 0.5 * np.sin(2 * np.pi * 880 * times) * sounding


def beep_times(path, track=0):
    """When each tone starts, read with PyAV alone."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=track))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    loud = frames[0].time + np.flatnonzero(np.abs(samples) > 0.15) / frames[0].rate
    return loud[np.diff(loud, prepend=-1) > 0.05].tolist()


def shown(path):
    """The time and number of each frame, read with PyAV alone."""
    with av.open(str(path)) as container:
        frames = container.decode(video=0)
        return [(frame.time, number_on(frame.to_ndarray(format="rgb24"))) for frame in frames]
