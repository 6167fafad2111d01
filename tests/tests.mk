# Tests and linters. docs/development.md says what each needs.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TESTED_OBJECTS := $(filter-out $(BUILD)/src/main.o,$(OBJECTS)) $(BUILD)/tests/support/ask.o
C_FILES := $(SOURCES) $(wildcard tests/*/*.c)
FORMATTED := $(C_FILES) $(wildcard include/*/*.h src/*/*.h tests/*/*.h tests/*/*.cpp)
NODE_MODULES := tests/node_modules/.package-lock.json
NPM_BIN := tests/node_modules/.bin
PRETTIER := $(NPM_BIN)/prettier --print-width 100 --log-level warn 'src/web/*.{js,css,html}' \
  'tests/*/*.mjs'
SHIPPED_MHD := $(BUILD)/libmicrohttpd-shipped
SHIPPED_MHD_VERSION := $(shell sed -n 's/^version=//p' deploy/build-libmicrohttpd.sh)
OLDER_MHD := $(BUILD)/libmicrohttpd-1.0.1
FUZZ_SECONDS ?= 20
FUZZ_BYTES ?= 1024

export STONEGAME := $(abspath $(PROGRAM))
export SANITIZE

.PHONY: test test-unit test-curl test-libraries test-spec test-browser test-stress test-arm64 \
  test-deploy test-cgroup fuzz lint lint-c lint-scripts format
.SECONDARY:

test: test-unit test-curl ## Run the Check and curl suites

test-unit: $(UNIT_TESTS)
	@status=0; for program in $^; do $$program || status=1; done; exit $$status

test-curl: $(PROGRAM)
	tests/integration/run.sh '$(ONLY)'

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(BUILD)/tests/unit/main.o $(TESTED_OBJECTS)
	$(LINK) -o $@ $^ $(WRAPS) $(LIBRARIES) $(shell $(PKG_CONFIG) --libs check)

$(BUILD)/tests/unit/test_memory: WRAPS := -Wl,--wrap=realloc,--wrap=mmap,--wrap=mremap
$(BUILD)/tests/unit/test_connection: WRAPS := -Wl,--wrap=setsockopt,--wrap=getsockopt

$(SHIPPED_MHD): deploy/build-libmicrohttpd.sh
	rm -rf $@ && $< $@

$(OLDER_MHD):
	micromamba create -qy -p $(abspath $@) -c conda-forge --no-deps libmicrohttpd=1.0.1

# Every version has the same file name, so one binary may meet any of them. `make test` has the host's.
test-libraries: $(PROGRAM) $(OLDER_MHD) $(SHIPPED_MHD) ## Run the curl suite on libmicrohttpd 1.0.1 and on the newest
	LD_LIBRARY_PATH=$(abspath $(OLDER_MHD))/lib MHD_VERSION=1.0.1 tests/integration/run.sh '$(ONLY)'
	LD_LIBRARY_PATH=$(abspath $(SHIPPED_MHD))/lib MHD_VERSION=$(SHIPPED_MHD_VERSION) MHD_IS_SHIPPED=1 \
	  tests/integration/run.sh '$(ONLY)'

$(NODE_MODULES): tests/package-lock.json
	cd tests && npm ci --ignore-scripts

test-spec: $(PROGRAM) $(NODE_MODULES) ## Lint the spec, and hold real answers and its examples against it
	REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true \
	  $(NPM_BIN)/redocly lint --config tests/spec/redocly.yaml openapi.yaml
	node --test tests/spec/*.test.mjs

test-browser: $(PROGRAM) $(NODE_MODULES) ## Drive the page in Chromium and Firefox
	node --test tests/browser/*.test.mjs

test-stress: $(PROGRAM) ## Overload, soak and restart it; SOAK_SECONDS sets the soak's length
	for file in tests/stress/*.test.mjs; do \
	  node --test-reporter spec --test-name-pattern '$(or $(ONLY),.)' $$file || exit; \
	done

test-arm64: ## Test the solver and number code for aarch64 under qemu
	tests/arm64.sh $(BUILD)/arm64

test-deploy: test-cgroup ## Try the image, the proxies, the manifests and a cgroup v2 limit
	tests/deploy/run.sh

test-cgroup: $(PROGRAM) $(BUILD)/crowd
	bash tests/deploy/cgroup.sh $(BUILD)

$(BUILD)/crowd: $(BUILD)/tests/deploy/crowd.o
	$(LINK) -o $@ $^

fuzz: ## Fuzz from body to answer for FUZZ_SECONDS (needs clang)
	$(MAKE) CC=clang BUILD=$(BUILD)/fuzz SANITIZE=address,undefined,fuzzer-no-link $(BUILD)/fuzz/fuzz_body
	@mkdir -p $(BUILD)/fuzz/corpus
	$(BUILD)/fuzz/fuzz_body -seed=1 -max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_BYTES) -verbosity=0 \
	  -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/corpus tests/fuzz/seeds

$(BUILD)/fuzz_body: $(BUILD)/tests/fuzz/fuzz_body.o $(BUILD)/tests/fuzz/oracle.o $(TESTED_OBJECTS)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

lint: lint-c lint-scripts ## Run the formatters' checks, the linters and the type check

lint-c: $(C_FILES:%=$(BUILD)/lint/%.ok) $(BUILD)/lint/peer_simdjson.ok
	clang-format --dry-run -Werror $(FORMATTED)

$(BUILD)/lint/%.ok: % .clang-tidy $(filter %.h,$(FORMATTED))
	clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics
	@mkdir -p $(@D) && touch $@

lint-scripts: $(NODE_MODULES)
	shellcheck --external-sources --check-sourced $(wildcard .ci/run) deploy/*.sh tests/*.sh \
	  tests/deploy/*.sh tests/integration/run.sh
	pyflakes3 tests/*/*.py
	$(PRETTIER) --check
	$(NPM_BIN)/tsc --project tests/browser/tsconfig.json

format: $(NODE_MODULES) ## Rewrite the code in the project's format
	clang-format -i $(FORMATTED)
	$(PRETTIER) --write

include tests/bench/bench.mk
-include $(wildcard $(BUILD)/tests/*/*.d)
