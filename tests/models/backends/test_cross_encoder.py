import pytest

from vurf_nb.models.backends.cross_encoder import CrossEncoder
from vurf_nb.settings import resolve


@pytest.mark.models
def test_the_converted_model_scores_as_transformers_does():
    passages = ["It costs ten dollars a month.", "Un café ☕ [SEP]", "", "word " * 400]
    converted, plain = (
        CrossEncoder(resolve().retriever, resolve(precision=precision))
        for precision in ("int8", "float32")
    )
    assert converted._bert and not plain._bert
    expected = plain.relevance("the price", passages)
    assert converted.relevance("the price", passages) == pytest.approx(expected, abs=1e-3)
    assert expected[0] == max(expected)
