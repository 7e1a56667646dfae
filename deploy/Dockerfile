# From the project's root: docker build -f deploy/Dockerfile -t zedcade .
FROM python:3.13-slim

COPY pyproject.toml README.md LICENSE /source/
COPY client /source/client
COPY lobby /source/lobby
COPY shared /source/shared
RUN pip install --no-cache-dir --prefer-binary /source \
 && zedcade build \
 && rm -r /source \
 && useradd --uid 8048 --home-dir /data zedcade \
 && install -d -o zedcade -m 700 /data /data/library

USER zedcade
VOLUME /data
EXPOSE 8048 8049
HEALTHCHECK --start-period=20s \
  CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8049/healthz', timeout=5)"]
ENTRYPOINT ["zedcade-server", "--data-dir", "/data"]
