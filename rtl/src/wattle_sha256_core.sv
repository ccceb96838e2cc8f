// The datapath of one SHA-256 compression, a round a cycle. wattle_hash_stream sequences it.
//
// Three stages, a cycle apart: the message schedule, the sum W + K, and the round.

`default_nettype none

module wattle_sha256_core #(
    parameter bit Chained = 1'b1  // 0 for a core that hashes single blocks only
) (
    input  wire          clk_i,
    // The schedule.
    input  wire          shift_i,     // make the next word,
    input  wire          load_i,      // which is word_i
    input  wire  [ 31:0] word_i,
    // A cycle later.
    input  wire  [ 31:0] constant_i,  // K
    // Two cycles later, in falling priority.
    input  wire          restart_i,   // take SHA-256's initial value
    input  wire          resume_i,    // take chain_i
    input  wire  [255:0] chain_i,
    input  wire          round_i,
    output logic [255:0] state_o      // a to h, before the chaining value is added
);

  function automatic logic [31:0] rotate(input logic [31:0] x, input int by);
    rotate = (x >> by) | (x << (32 - by));
  endfunction

  logic [16*32-1:0] window_q;  // the last 16 words of the schedule, the newest lowest
  logic [31:0] w2, w7, w15, w16, expanded, addend_q;
  logic [31:0] a, b, c, d, e, f, g, h, t1, t2;

  assign {w2, w7, w15, w16} = {window_q[32+:32], window_q[192+:32], window_q[448+:32], window_q[480+:32]};
  // verilog_format: off
  assign expanded = w16 + (rotate(w15, 7) ^ rotate(w15, 18) ^ (w15 >> 3)) +
                    w7 + (rotate(w2, 17) ^ rotate(w2, 19) ^ (w2 >> 10));
  // verilog_format: on

  assign {a, b, c, d, e, f, g, h} = state_o;
  assign t1 = h + addend_q + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) | (~e & g));
  assign t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));

  always_ff @(posedge clk_i) begin
    if (shift_i) window_q <= {window_q[15*32-1:0], load_i ? word_i : expanded};
    addend_q <= window_q[31:0] + constant_i;
    if (restart_i) state_o <= wattle_pkg::Sha256Initial;
    else if (Chained && resume_i) state_o <= chain_i;
    else if (round_i) state_o <= {t1 + t2, a, b, c, d + t1, e, f, g};
  end

endmodule

`default_nettype wire
