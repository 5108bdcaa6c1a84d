import pytest

from vurf_nb.models.backends.local.int8.smolvlm import encoded_size


@pytest.mark.parametrize(
    ("size", "height"),
    [((640, 480), 384), ((1920, 1080), 320), ((720, 1280), 512), ((900, 9), 320)],
)
def test_a_frame_is_always_encoded_at_the_models_own_width(size, height):
    assert encoded_size(*size) == (512, height)
