/* Drives a Verilator model of wattle_ntru, or of its netlist, for rtl/model.py.
 *
 * Each line of input is one request, in hexadecimal numbers:
 *
 *     RESET_CYCLES CYCLE_LIMIT SEED  DO_STALL  PDI_STALL COUNT WORD...  SDI_...  RDI_...
 *
 * The core is reset first if RESET_CYCLES is not zero. A stall is the chance, in percent, that a
 * bus rests in a cycle. The request ends with a status word or at the limit, and the answer is:
 *
 *     ENDED CYCLES TIMING  PDI_TAKEN SDI_TAKEN RDI_TAKEN  WORD...
 *
 * CYCLES counts from the first word in to the status, both included. TIMING is a digest of the
 * cycles in which input words moved. A breach of the bus rules ends the program.
 */
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <vector>

#include "Vwattle_ntru.h"

namespace
{

using Random = std::mt19937_64;

bool rests(Random &random, unsigned percent)
{
    return random() % 100 < percent;
}

void require(bool condition, const char *rule)
{
    if (!condition) {
        std::cerr << "the core broke a bus rule: " << rule << "\n";
        std::exit(1);
    }
}

/* One input bus. An offer stands until it is taken; between offers the data is noise. */
struct Source {
    unsigned stall = 0;
    std::vector<uint64_t> words;
    size_t taken = 0;
    bool offering = false;

    uint64_t drive(Random &random)
    {
        offering = offering || (taken < words.size() && !rests(random, stall));
        return offering ? words[taken] : random();
    }

    bool moves(bool ready)
    {
        if (!offering || !ready) {
            return false;
        }
        offering = false;
        taken++;
        return true;
    }
};

std::istream &operator>>(std::istream &in, Source &source)
{
    size_t count = 0;
    in >> source.stall >> count;
    source.words.resize(count);
    for (uint64_t &word : source.words) {
        in >> word;
    }
    return in;
}

void tick(Vwattle_ntru &core)
{
    core.clk_i = 1;
    core.eval();
    core.clk_i = 0;
}

void reset(Vwattle_ntru &core, unsigned cycles)
{
    core.pdi_valid_i = core.sdi_valid_i = core.rdi_valid_i = 0;
    core.rst_i = 1;
    for (unsigned i = 0; i < cycles; i++) {
        core.eval();
        tick(core);
    }
    core.rst_i = 0;
}

/* Serve one request from standard input. Returns false when there is none. */
bool serve(Vwattle_ntru &core)
{
    unsigned reset_cycles, limit, do_stall;
    uint64_t seed;
    Source pdi, sdi, rdi;
    if (!(std::cin >> reset_cycles >> limit >> seed >> do_stall >> pdi >> sdi >> rdi)) {
        return false;
    }
    reset(core, reset_cycles);

    Random random(seed);
    std::vector<uint64_t> reply;
    uint64_t cycles = 0, timing = 0, waiting_word = 0;
    bool ended = false, waiting = false;
    for (unsigned i = 0; i < limit && !ended; i++) {
        core.pdi_data_i = pdi.drive(random);
        core.sdi_data_i = static_cast<uint16_t>(sdi.drive(random));
        core.rdi_data_i = static_cast<uint32_t>(rdi.drive(random));
        core.pdi_valid_i = pdi.offering;
        core.sdi_valid_i = sdi.offering;
        core.rdi_valid_i = rdi.offering;
        core.do_ready_i = !rests(random, do_stall);
        core.eval();

        unsigned moved =
            pdi.moves(core.pdi_ready_o) | sdi.moves(core.sdi_ready_o) << 1 | rdi.moves(core.rdi_ready_o) << 2;
        if (pdi.taken > 0) {
            cycles++;
            timing = (timing ^ moved) * 0x100000001b3u; /* as FNV-1a */
            /* A reset lowers DO's valid at once, but its data takes two cycles to follow. */
            require(core.do_valid_o || core.do_data_o == 0 || i < 2, "DO carries data while not valid");
        }
        require(!waiting || (core.do_valid_o && core.do_data_o == waiting_word), "DO withdrew an offer");
        waiting = core.do_valid_o && !core.do_ready_i;
        waiting_word = core.do_data_o;
        if (core.do_valid_o && core.do_ready_i) {
            reply.push_back(core.do_data_o);
            ended = core.do_last_o;
        }
        tick(core);
    }

    std::cout << ended << ' ' << cycles << ' ' << timing << ' ' << pdi.taken << ' ' << sdi.taken << ' '
              << rdi.taken;
    for (uint64_t word : reply) {
        std::cout << ' ' << word;
    }
    std::cout << std::endl;
    return true;
}

} // namespace

int main()
{
    VerilatedContext context;
    context.randReset(2); /* every register and memory powers up with noise */
    context.randSeed(1);
    Vwattle_ntru core(&context);
    core.clk_i = 0;
    std::cin >> std::hex;
    std::cout << std::hex;
    while (serve(core)) {
    }
    core.final();
    return 0;
}
