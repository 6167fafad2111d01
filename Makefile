# `make help` lists the targets. Those for developers are in tests/tests.mk.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
BUILD ?= build
PKG_CONFIG ?= pkg-config
# Sanitizers for -fsanitize. Give each choice a BUILD folder of its own.
SANITIZE ?=
# The last keeps gcc from reading two members as one vector, which stalls if one was just written.
TUNING := -flto=auto -fno-plt -fno-tree-slp-vectorize
CFLAGS ?= -O2 -g $(if $(SANITIZE),,$(TUNING))
PACKAGES ?= gcc libc6-dev pkg-config libmicrohttpd-dev libcjson-dev libunistring-dev check curl

VERSION := $(shell sed -n 's/^  version: \([0-9.]*\).*/\1/p' openapi.yaml)
PROGRAM := $(BUILD)/stonegame
SOURCES := $(wildcard src/*.c src/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes \
  -Wmissing-prototypes -Wvla -Werror=incompatible-pointer-types -Werror=unused-result
ifeq ($(SANITIZE),)
SAFETY := -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection
else
SAFETY := -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

# Assigned with =, so that pkg-config runs after `make deps` has installed it.
LIBRARY_FLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libmicrohttpd libcjson))
LIBRARIES = $(shell $(PKG_CONFIG) --libs libmicrohttpd libcjson) -lunistring
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DSTONEGAME_VERSION='"$(VERSION)"' -Iinclude \
  $(LIBRARY_FLAGS) $(WARNINGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(SAFETY) -fPIE -pthread $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(SAFETY) -pie -pthread -Wl,-z,relro,-z,now,-z,noexecstack $(CFLAGS) $(LDFLAGS)

.PHONY: all run deps install uninstall dist clean help
.DELETE_ON_ERROR:

all: $(PROGRAM) ## Build build/stonegame

$(PROGRAM): $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/%.o: %.c Makefile openapi.yaml | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/src/web/assets.o: $(wildcard src/web/*)

run: $(PROGRAM) ## Serve on 127.0.0.1:8080; pass flags in ARGS
	$(PROGRAM) $(ARGS)

deps: ## Install the packages that the build and `make test` lack
	@if ! command -v apt-get >/dev/null; then \
	  echo "There is no apt here. Install your system's packages for: $(PACKAGES)"; exit 0; \
	fi; \
	missing=$$(for package in $(PACKAGES); do \
	  dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; \
	done); \
	[ -n "$$missing" ] || exit 0; \
	sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	$$sudo apt-get update && \
	$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$missing

install: $(PROGRAM) ## Install the one binary under DESTDIR and PREFIX
	install -D -m 755 $(PROGRAM) $(DESTDIR)$(BINDIR)/stonegame

uninstall: ## Remove it again
	rm -f $(DESTDIR)$(BINDIR)/stonegame

dist: ## Pack the source as build/stonegame-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/stonegame-$(VERSION).tar.gz --transform 's,^,stonegame-$(VERSION)/,' \
	  --exclude node_modules --sort name --owner 0 --group 0 --numeric-owner \
	  CHANGELOG.md Dockerfile Makefile README.md openapi.yaml deploy docs include src tests \
	  .clang-format .clang-tidy .dockerignore

clean: ## Delete the build folder
	rm -rf $(BUILD)

help: ## List these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile tests/tests.mk | expand -t 18

# The image is built without the tests.
-include tests/tests.mk
-include $(OBJECTS:.o=.d)
