"""Published methods, and Lantern's defaults, behind one interface. A method is imported on first need."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classifiers.posts.encoders import ModelError

if TYPE_CHECKING:
    from classifiers.methods.interface import Method

METHODS = {
    "lantern-members": "members.method:MemberMethod",
    "lantern-emotions": "members.emotions:EmotionModel",
    "lantern-relevance": "methods.defaults:Relevance",
    "lantern-spans": "methods.defaults:Spans",
    "lantern-topics": "methods.defaults:Topics",
    "tfidf": "methods.tfidf:Tfidf",
    "short-profile": "methods.short_profile.method:ShortProfile",
    "short-profile-posts": "methods.short_profile.selector:PostSelector",
    "image": "methods.image:ImageScore",
    "multitask-cnn": "methods.multitask_cnn.method:MultitaskCnn",
    "c-attention": "methods.c_attention.method:CAttention",
    "c-attention-baselines": "methods.c_attention.baselines:Baselines",
    "stressor-relevance": "methods.stressors.relevance:StressorRelevance",
    "stressor-spans": "methods.stressors.spans:StressorSpans",
    "stressor-pipeline": "methods.stressors.pipeline:StressorPipeline",
    "disorder": "methods.disorders.method:Disorder",
}


def find(name: str) -> "type[Method]":
    if name not in METHODS:
        raise ModelError(f"There is no method called {name}. The methods are {', '.join(METHODS)}.")
    module, kind = METHODS[name].split(":")
    return getattr(import_module(f"classifiers.{module}"), kind)


def create(name: str, seed: int = 0, **options: Any) -> "Method":
    """An untrained model. `name` is a method's, or `method:variant`."""
    method, _, variant = name.partition(":")
    return find(method)(variant or None, seed, **options)


def load(folder: Path) -> "Method":
    """The model that `Method.save` put in the folder."""
    from classifiers.methods import store

    description, state = store.load(folder)
    model = find(description["method"])(description["variant"], description["seed"], **description["options"])
    model.training = description["training"]
    model.restore(state)
    return model
