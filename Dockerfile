FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/bluffhouse && /opt/bluffhouse/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
# bubblewrap is the submitted agents' sandbox. tini passes signals on, and reaps what a sandbox leaves.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/bluffhouse bluffhouse \
    && install --directory --owner 10001 --group 10001 --mode 700 /var/lib/bluffhouse
COPY --from=build /opt/bluffhouse /opt/bluffhouse
ENV PATH=/opt/bluffhouse/bin:$PATH PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1

USER 10001:10001
# Both .env, which the first run writes, and data/ are in the working folder, so the volume keeps both.
WORKDIR /var/lib/bluffhouse
VOLUME /var/lib/bluffhouse
ENTRYPOINT ["tini", "--", "bluffhouse"]
CMD ["serve"]
