// Picks the distinct positions of a sparse polynomial: r from the hash stream, or F from SDI.
//
// It examines a fixed number of candidates, one a cycle, whichever of them it keeps.

`default_nettype none

module wattle_sampler #(
    parameter  int N            = 1499,
    parameter  int Candidates   = 249,                       // drawn for r
    localparam int PositionBits = wattle_pkg::PositionBits,
    localparam int RankBits     = wattle_pkg::RankBits,
    localparam int HashWordBits = wattle_pkg::HashWordBits
) (
    input  wire                     clk_i,
    input  wire                     draw_i,          // high throughout the making of r
    input  wire                     load_i,          // high throughout the loading of F
    input  wire                     erase_i,
    input  wire                     stream_valid_i,
    output logic                    stream_ready_o,
    input  wire  [HashWordBits-1:0] stream_data_i,
    input  wire                     key_valid_i,
    output logic                    key_ready_o,
    input  wire  [            15:0] key_data_i,
    output logic                    kept_o,          // position_o is term number rank_o
    output logic [PositionBits-1:0] position_o,
    output logic [    RankBits-1:0] rank_o,
    output logic                    last_o,          // with the last candidate, kept or not
    output logic                    done_o,          // from the next cycle on
    output logic                    short_o          // too few terms were found
);

  localparam int Terms = 2 * wattle_pkg::weight(N);
  localparam int CandidateBits = 13;
  localparam int Limit = (1 << CandidateBits) / N * N;  // a candidate below this is uniform modulo N
  localparam int BitmapWords = (N + 31) / 32;

  // The bitmap of positions is cleared first: for r, while the seed is being hashed.
  logic run, cleared, open, take, drawn_valid;
  logic [CandidateBits-1:0] drawn;
  logic [5:0] clearing_q;
  logic [8:0] left_q;

  assign run = draw_i || load_i;
  assign cleared = clearing_q == 6'(BitmapWords);
  assign open = cleared && left_q != '0;
  assign key_ready_o = open && load_i;
  assign take = open && (load_i ? key_valid_i : drawn_valid);

  wattle_gearbox #(
      .In  (HashWordBits),
      .Out (CandidateBits),
      .Unit(1)
  ) u_candidates (
      .clk_i,
      .clear_i(!draw_i),
      .in_valid_i(stream_valid_i),
      .in_ready_o(stream_ready_o),
      .in_data_i(stream_data_i),
      .out_valid_o(drawn_valid),
      .out_ready_i(cleared),
      .out_data_o(drawn)
  );

  always_ff @(posedge clk_i) begin
    if (!run) clearing_q <= '0;
    else if (!cleared) clearing_q <= clearing_q + 1'b1;
    if (!cleared) left_q <= load_i ? 9'(Terms) : 9'(Candidates);
    else if (take) left_q <= left_q - 1'b1;
  end

  // Stages 1 to 4 check the range and reduce modulo N. Stage 5 looks the position up in the bitmap.
  logic [5:1] valid_q, last_q;
  logic [15:0] value1_q;
  logic [CandidateBits-1:0] value2_q, value3_q;
  logic [PositionBits-1:0] value4_q, value5_q;

  function automatic logic [CandidateBits-1:0] reduce(input logic [CandidateBits-1:0] x,
                                                      input logic [CandidateBits-1:0] multiple);
    reduce = x < multiple ? x : x - multiple;
  endfunction

  always_ff @(posedge clk_i) begin
    value1_q <= load_i ? key_data_i : 16'(drawn);
    value2_q <= reduce(value1_q[CandidateBits-1:0], CandidateBits'(4 * N));
    value3_q <= reduce(value2_q, CandidateBits'(2 * N));
    value4_q <= PositionBits'(reduce(value3_q, CandidateBits'(N)));
    value5_q <= value4_q;
    valid_q  <= {valid_q[4:2], valid_q[1] && value1_q < (load_i ? 16'(N) : 16'(Limit)), take};
    last_q   <= {last_q[4:1], take && left_q == 9'd1};
    if (!run) {valid_q, last_q} <= '0;
  end

  // A word that is read while it is being written comes from marked_q instead.
  logic [31:0] stored, seen, bit_q, marked_q;
  logic forward_q;

  assign seen = forward_q ? marked_q : stored;

  wattle_erasable_ram #(
      .Width(32),
      .AddrBits(6)
  ) u_bitmap (
      .clk_i,
      .erase_i(erase_i || (run && !cleared)),
      .write_i(valid_q[5]),
      .write_addr_i(value5_q[PositionBits-1:5]),
      .write_data_i(seen | bit_q),
      .read_i(1'b1),
      .read_addr_i(value4_q[PositionBits-1:5]),
      .read_data_o(stored)
  );

  logic fresh_q;

  assign short_o = rank_o != RankBits'(Terms);
  assign kept_o  = fresh_q && short_o;

  always_ff @(posedge clk_i) begin
    bit_q <= 32'd1 << value4_q[4:0];
    marked_q <= seen | bit_q;
    forward_q <= valid_q[5] && value4_q[PositionBits-1:5] == value5_q[PositionBits-1:5];
    position_o <= value5_q;
    fresh_q <= run && valid_q[5] && (seen & bit_q) == '0;
    last_o <= run && last_q[5];
    done_o <= run && (done_o || last_o);
    rank_o <= run ? rank_o + RankBits'(kept_o) : '0;
  end

endmodule

`default_nettype wire
