# The benchmark and its peers.

BENCH := $(BUILD)/bench
PEERS := $(addprefix $(BENCH)/peer_,sink cjson simdjson)
PEER_OBJECTS := $(BUILD)/tests/bench/peer_server.o $(BUILD)/tests/bench/peer_solver.o
# A prefix that holds simdjson 4. Distributions ship older ones, so conda-forge's is fetched.
SIMDJSON ?= $(abspath $(BENCH))/simdjson
SIMDJSON_FLAGS = -std=c++20 -Iinclude -isystem $(SIMDJSON)/include -Wall -Wextra -Wconversion
# Every server in the benchmark runs on the libmicrohttpd that the image carries.
AS_SHIPPED = LD_LIBRARY_PATH=$(abspath $(SHIPPED_MHD))/lib

.PHONY: bench bench-round-trip peers

bench: $(PROGRAM) peers $(SHIPPED_MHD) ## Compare with the peers (needs wrk, Node, g++); ONLY=pattern picks cases
	$(AS_SHIPPED) node tests/bench/bench.mjs $(BENCH) '$(ONLY)'

bench-round-trip: $(PROGRAM) peers $(SHIPPED_MHD) ## Time large transfers at 1, 20 and 100 ms (needs root)
	$(AS_SHIPPED) unshare --net node tests/bench/round_trip.mjs $(BENCH)

peers: $(PEERS) $(BENCH)/relay $(BENCH)/unbounded.so

$(BENCH)/relay: $(BUILD)/tests/bench/relay.o
	@mkdir -p $(@D)
	$(LINK) -o $@ $^

$(BENCH)/unbounded.so: tests/bench/unbounded.c
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) -O2 -shared -fPIC -o $@ $<

$(BENCH)/peer_%: $(BUILD)/tests/bench/peer_%.o $(PEER_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(BENCH)/peer_simdjson: tests/bench/peer_simdjson.cpp $(PEER_OBJECTS) | $(SIMDJSON)/include/simdjson.h
	@mkdir -p $(@D)
	$(CXX) $(SIMDJSON_FLAGS) -O3 -march=native -flto=auto -fno-plt -DNDEBUG -o $@ $^ $(LIBRARIES) \
	  $(SIMDJSON)/lib/libsimdjson.so -Wl,-rpath,$(SIMDJSON)/lib

$(SIMDJSON)/include/simdjson.h:
	micromamba create -qy -p $(SIMDJSON) -c conda-forge 'simdjson>=4'

$(BUILD)/lint/peer_simdjson.ok: tests/bench/peer_simdjson.cpp .clang-tidy | $(SIMDJSON)/include/simdjson.h
	clang-tidy --quiet $< -- $(SIMDJSON_FLAGS) -fno-caret-diagnostics
	@mkdir -p $(@D) && touch $@
