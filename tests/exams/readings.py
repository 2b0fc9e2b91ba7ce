"""An exam's questions in a form that is short to write in an assertion."""

RIVERS = "淡水河|濁水溪|高屏溪"


def key_of(item):
    return None if item.key is None else "/".join(item.key.accepted)


def brief(exam):
    """(stem, options joined by bars, key) for each question."""
    return [(i.question.stem, "|".join(i.question.options), key_of(i)) for i in exam.items]


def ids(exam):
    return [item.question.id for item in exam.items]


def keys(exam):
    return [key_of(item) for item in exam.items]
