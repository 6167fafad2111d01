FROM debian:13-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    gcc libc6-dev make pkgconf libcjson-dev libunistring-dev
WORKDIR /source
# Debian's own libmicrohttpd lacks security fixes, and brings GnuTLS with it.
COPY deploy/build-libmicrohttpd.sh deploy/
RUN deploy/build-libmicrohttpd.sh /usr/local && ldconfig
COPY . .
RUN make -j"$(nproc)" install DESTDIR=/image PREFIX=/usr LDFLAGS=-s \
    && deploy/stage-image.sh /image /usr/bin/stonegame

FROM scratch
COPY --from=build /image /
LABEL org.opencontainers.image.title="stonegame" \
      org.opencontainers.image.description="Solves Stone Game III over HTTP" \
      org.opencontainers.image.version="1.2.0"
ENV STONEGAME_HOST=:: STONEGAME_DRAIN_DELAY=3
USER 65532:65532
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s CMD ["/usr/bin/stonegame", "--healthcheck"]
ENTRYPOINT ["/usr/bin/stonegame"]
