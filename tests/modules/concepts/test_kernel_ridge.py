import numpy as np

from vurf_nb.vision.kernel_ridge import KernelRidge


def test_a_row_somewhat_far_from_all_examples_goes_to_the_nearer_kind_and_a_strange_one_to_none():
    model = KernelRidge(np.array([[0.0, 0], [0, 0.1], [1, 0], [1, 0.1]]), np.arange(4) < 2)
    near, nearer_the_other, strange = model.scores(np.array([[0, 1.3], [1, 1.3], [0, 9]]))
    assert near > 0.5 > nearer_the_other and strange < 0.01
