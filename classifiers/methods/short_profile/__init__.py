"""The short profile with multimodal features, from "Detection of Suicidal Ideation on Social Media"."""
