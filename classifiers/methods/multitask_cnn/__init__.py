"""The multi-task CNN of Buddhitha and Inkpen (2023), which learns suicide risk beside a mental disorder."""
