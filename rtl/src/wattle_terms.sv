// Stores the terms of F and r, and recites one of the lists to the multiplier, over and over.
//
// The first pass over r comes straight from the sampler, with gaps where it dropped a candidate.

`default_nettype none

module wattle_terms #(
    parameter int N = 1499,
    localparam int PositionBits = wattle_pkg::PositionBits,
    localparam int RankBits = wattle_pkg::RankBits
) (
    input  wire                     clk_i,
    input  wire                     erase_i,
    input  wire                     run_i,
    input  wire                     private_i,        // the list is F, not r
    // From the sampler.
    input  wire                     kept_i,
    input  wire  [PositionBits-1:0] position_i,
    input  wire  [    RankBits-1:0] rank_i,
    input  wire                     last_i,
    // To the multiplier.
    output logic                    term_valid_o,
    output logic [PositionBits-1:0] term_position_o,
    output logic                    term_negative_o,
    output logic                    term_last_o       // a pass ends, with or without a term
);

  localparam int Weight = wattle_pkg::weight(N);
  localparam logic [RankBits-1:0] LastRank = RankBits'(2 * Weight - 1);

  logic reading_q, stored_valid_q;
  logic [RankBits-1:0] next_q, stored_rank_q;
  logic [PositionBits-1:0] stored;

  wattle_erasable_ram #(
      .Width(PositionBits),
      .AddrBits(1 + RankBits)
  ) u_lists (
      .clk_i,
      .erase_i,
      .write_i(kept_i),
      .write_addr_i({private_i, rank_i}),
      .write_data_i(position_i),
      .read_i(1'b1),
      .read_addr_i({private_i, next_q}),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    reading_q <= run_i && (reading_q || private_i || last_i);
    next_q <= reading_q && next_q != LastRank ? next_q + 1'b1 : '0;
    stored_valid_q <= run_i && reading_q;
    stored_rank_q <= next_q;

    term_valid_o <= run_i && (stored_valid_q || kept_i);
    term_position_o <= stored_valid_q ? stored : position_i;
    term_negative_o <= (stored_valid_q ? stored_rank_q : rank_i) >= RankBits'(Weight);
    term_last_o <= run_i && (stored_valid_q ? stored_rank_q == LastRank : last_i);
  end

endmodule

`default_nettype wire
