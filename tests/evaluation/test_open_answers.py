import pytest

from vurf_nb.evaluation.open_answers import gives_answer

RIGHT = {
    "no": ["No.", "**No**, he doesn't.", "No he does not", "The answer is no.", "False"],
    "yes": ["Yes it is.", "Yes, there is no dog left.", "True"],
    "2": ["two", "2.0", "There are 2 people.", "I see two dogs, not a cat."],
    "cup": ["The man is holding a red cup.", "A cup, not a glass.", "Yes, a cup."],
    "red and white": ["It is red and white."],
    "red, white and blue": ["The flag is red, white and blue."],
    "drinks": ["He sits down and drinks."],
    "not moving": ["The car is not moving."],
    "A": ["a."],
}
WRONG = {
    "no": ["I have no idea.", "No idea", "No one knows.", "Yes, with no hat.", "Yes or no", ""],
    "yes": ["I cannot say yes.", "Yes. No.", "His eyes", "No, but yes"],
    "2": ["It is 2 or 3 or 4.", "2, 3, 4", "2-3", "More than 2", "Not 2", "12", "2.5"],
    "cup": ["A cup or a glass", "I do not see any kind of cup.", "I can't tell if it is a cup."],
    "red": ["Red, green, blue", "It is red, green and blue.", "red/green"],
    "two dogs": ["dogs", "three dogs"],
    "A": ["The"],
}


@pytest.mark.parametrize(("replies", "right"), [(RIGHT, True), (WRONG, False)])
def test_a_reply_must_give_the_answer_and_no_other(replies, right):
    pairs = [(reply, expected) for expected, listed in replies.items() for reply in listed]
    assert [pair for pair in pairs if gives_answer(*pair) != right] == []
