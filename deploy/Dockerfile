# One image for every role. Its torch is built with CUDA, which only the GPU worker uses.
FROM python:3.11-slim-bookworm

# pg_dump and pg_restore, of the version that compose.yaml runs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && rm -rf /source

RUN useradd --create-home --uid 10001 lantern
USER 10001
WORKDIR /home/lantern
# The home holds only working files, and any user can make it.
ENV LANTERN_HOME=/tmp/lantern
RUN python -m classifiers download

CMD ["lantern", "help"]
