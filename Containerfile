# For grading and tournaments where the system has no sandbox. docs/sandbox.md says how to use it.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends build-essential default-jdk-headless maven nodejs \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/gamebatch
RUN pip install --no-cache-dir /tmp/gamebatch && rm -rf /tmp/gamebatch

WORKDIR /course
ENTRYPOINT ["gamebatch"]
