"""The int8 networks against plain transformers in float32, each beside what a mismatch scores."""

import numpy as np
import pytest
from PIL import Image
from scipy.special import log_softmax

import vurf_nb as vurf
from vurf_nb.models.backends.local import residency
from vurf_nb.models.backends.local.int8 import siglip
from vurf_nb.models.backends.local.int8.smolvlm import Int8SmolVLM
from vurf_nb.models.backends.local.transformers_chat import TransformersChat
from vurf_nb.models.chat import Message
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.roles import model_for
from vurf_nb.settings import resolve

pytestmark = pytest.mark.models

QUESTION = "Is this indoors or outdoors? One word."
REPLY = (
    " Outdoors. The picture shows a park with tall trees and a wide lawn, where two people walk "
    'in the evening sun.\nS=GROUND(video=VIDEO,query="the man jumps")\nIt takes 3.5 seconds.'
)


@pytest.fixture
def frame():
    """Square and of the model's own size, so that neither path resizes it."""
    pixels = vurf.Video("sample:park").frame_at(3)
    return np.asarray(Image.fromarray(pixels).resize((512, 512)))


def cosines(a, b):
    a, b = np.float32(a), np.float32(b)
    return (a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def divergences(expected, found):
    """Kullback-Leibler, in nats, at each position."""
    expected, found = log_softmax(expected, -1), log_softmax(found, -1)
    return (np.exp(expected) * (expected - found)).sum(-1)


def test_smolvlm_has_the_plain_models_image_embeddings_and_logits(frame):
    asked, name = [Message("user", QUESTION, [frame])], resolve().vlm
    tuned = Int8SmolVLM(name, resolve())
    state, (_, embeddings) = tuned._state(), tuned._features(frame)
    tokens = state.encode(REPLY)
    context, first = tuned._read(asked, state, room=len(tokens))
    prompt = list(context.items)
    rest = context.extend(
        tuned._files.network("text"), tokens, tuned._files.embed(tokens), len(tokens)
    )
    logits = np.vstack([first, rest])

    plain = TransformersChat(name, resolve(precision="float32", device="cpu"))
    with plain.running() as loaded:
        tokenizer = loaded.processor.tokenizer
        inputs = plain._inputs(
            loaded, tokenizer, plain._prompt(loaded, tokenizer, asked) + REPLY, [frame]
        )
        output = loaded.model(**inputs)
        ids, image_token = inputs["input_ids"][0].tolist(), loaded.model.config.image_token_id
        expected = output.logits[0, -len(logits) :].numpy()
        expected_embeddings = np.reshape(np.stack(output.image_hidden_states), embeddings.shape)

    assert [item if isinstance(item, int) else image_token for item in prompt] + tokens == ids
    assert cosines(expected_embeddings, embeddings).mean() > 0.98
    assert cosines(expected_embeddings, embeddings[::-1]).mean() < 0.8
    assert (
        divergences(expected, logits).mean() < 0.05 < 5 < divergences(expected, logits[::-1]).mean()
    )
    assert (expected.argmax(1) == logits.argmax(1)).mean() > 0.8


def test_siglip_has_the_plain_models_embeddings(frame):
    tuned, plain = (model_for(Grounder, resolve(precision=p)) for p in ("int8", "float32"))
    texts, images = ["A park, with trees.", "a kitchen"], [frame, frame[300:, :200]]
    for embed, given in (("embed_texts", texts), ("embed_images", images)):
        alike = getattr(tuned, embed)(given) @ getattr(plain, embed)(given).T
        assert np.diag(alike).min() > 0.99 > 0.9 > alike[0, 1]
    assert (tuned.embed_texts(texts) @ tuned.embed_images([frame])[0]).argmax() == 0
    residency.unload_all()


def test_frames_encoded_side_by_side_come_in_order_unchanged_and_few_are_held(frame, monkeypatch):
    monkeypatch.setattr(siglip, "usable_cores", lambda: 2)
    model, taken = siglip.Int8Siglip(resolve().grounder, resolve()), []
    images = [np.rot90(frame, turns) for turns in range(4)]
    encoded = model.encode_images(taken.append(1) or image for image in images)
    first = next(encoded)
    assert len(taken) == 3
    np.testing.assert_array_equal([first, *encoded], list(map(model.encode_image, images)))
