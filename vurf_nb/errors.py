"""The errors that a user can cause. Each message names the cause and the way out."""


class VurfError(Exception):
    """Base of every error that a user can cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython prints this instead of a traceback.
        return [f"{type(self).__name__}: {self}"]


class VideoError(VurfError):
    """A video cannot be read, edited or written."""


class ModelError(VurfError):
    """A model cannot be loaded or reached, or its reply cannot be used."""


class ContentFilterError(ModelError):
    """A server's content filter refused this one request. The server works, and others may pass."""


class SettingsError(VurfError):
    """A setting is unknown or has a bad value."""


class DataFileError(VurfError):
    """A file of questions, examples, subtitles or the like cannot be read or written."""


class VurfWarning(UserWarning):
    """A result needs care: a fallback was used, or part of the input was not."""
