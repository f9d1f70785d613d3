from classifiers.contract import Level, MemberPost, Result


def post(text, level="severe", chance=0.9, title="", **found):
    probabilities = {"none": 1 - chance, level: chance}
    return MemberPost(text, title, result=Result("", "m", "en", Level(level), probabilities, **found))
