# From the top of the checkout: docker build -f deploy/Dockerfile -t kernelgate .
FROM debian:12-slim AS build
COPY deploy/install-deps /src/deploy/
RUN /src/deploy/install-deps package
COPY . /src
RUN /src/deploy/build-deb /packages

FROM debian:12-slim
COPY --from=build /packages/*.deb /packages/
# A fixed id, so that a volume stays writable from one image to the next.
RUN useradd --system --uid 999 --user-group --home-dir /var/lib/kernelgate kernelgate \
    && apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl /packages/*.deb \
    && rm -r /packages /var/lib/apt/lists/*
USER 999
VOLUME /var/lib/kernelgate
EXPOSE 8080
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
CMD ["kernelgated", "--data-dir", "/var/lib/kernelgate", "--listen", "0.0.0.0:8080"]
