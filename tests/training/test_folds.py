from pipeline.records import Item, Question
from pipeline.training.calibration.study import FOLDS, folds_of


def items(lessons):
    return [Item(Question(str(n), "？"), lesson=f"L{n % lessons}") for n in range(60)]


def test_a_lesson_stays_in_one_fold():
    folds = folds_of(items(lessons=6))
    assert all(folds[str(n)] == folds[str(n % 6)] for n in range(60))
    assert len(set(folds.values())) == FOLDS


def test_a_sole_lesson_is_split_by_question():
    assert len(set(folds_of(items(lessons=1)).values())) == FOLDS
