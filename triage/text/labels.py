"""The words that people see for the model's categories."""

_TOPICS = {
    "adhd": "ADHD",
    "bpd": "Borderline personality",
    "eating": "Eating",
    "ocd": "OCD",
    "ptsd": "PTSD",
}
_STRESSORS = {"partner": "Relationship", "substance": "Drink, drugs or gambling", "loss": "Bereavement"}


def topic_label(topic: str) -> str:
    return _TOPICS.get(topic, topic.capitalize())


def stressor_label(category: str) -> str:
    return _STRESSORS.get(category, category.capitalize())
