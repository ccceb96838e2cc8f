// Multiplies h or e by a sparse polynomial, modulo X^N - 1 and 2048.
//
// One pass over the terms finishes a row of Lanes coefficients: the term at position i adds or
// subtracts the window that starts at (first of the row - i) mod N. The row then leaves a word a
// cycle, during the next pass. The words after coefficient N - 1 mean nothing.

`default_nettype none

module wattle_multiplier #(
    parameter  int N            = 1499,
    parameter  int Lanes        = 56,
    localparam int CoeffBits    = wattle_pkg::CoeffBits,
    localparam int WordBits     = wattle_pkg::WordBits,
    localparam int PositionBits = wattle_pkg::PositionBits,
    localparam int AddrBits     = wattle_pkg::AddrBits
) (
    input  wire                     clk_i,
    input  wire                     run_i,            // low returns to the first row
    input  wire                     ciphertext_i,     // the factor is e, not h
    input  wire                     write_i,
    input  wire  [    AddrBits-1:0] write_addr_i,
    input  wire  [    WordBits-1:0] write_data_i,
    input  wire                     term_valid_i,
    input  wire  [PositionBits-1:0] term_position_i,
    input  wire                     term_negative_i,
    input  wire                     term_last_i,
    output logic                    product_valid_o,
    output logic [    WordBits-1:0] product_o
);

  // A window that starts inside a word touches one word more than it holds.
  localparam int RowWords = Lanes / 8;
  localparam int Banks = RowWords + 1;
  localparam int TurnBits = $clog2(8 * Banks);
  localparam int Delay = 2 + TurnBits / 2;  // from a term to its window

  logic [PositionBits-1:0] row_q;
  logic [PositionBits:0] distance, start_q;
  logic [WordBits*Banks-1:0] window;
  logic [Delay:1] valid_q, negative_q, last_q;
  logic [Delay:2] odd_q;
  logic [WordBits-CoeffBits-1:0] unused_window;

  assign unused_window = window[WordBits-CoeffBits-1:0];
  assign distance = (PositionBits + 1)'(row_q) - (PositionBits + 1)'(term_position_i);

  always_ff @(posedge clk_i) begin
    if (!run_i) row_q <= '0;
    else if (term_last_i) row_q <= row_q + PositionBits'(Lanes);
    start_q <= {
      ciphertext_i,
      distance[PositionBits] ? distance[PositionBits-1:0] + PositionBits'(N) : distance[PositionBits-1:0]
    };
    odd_q <= {odd_q[Delay-1:2], start_q[0]};
    negative_q <= {negative_q[Delay-1:1], term_negative_i};
    valid_q <= run_i ? {valid_q[Delay-1:1], term_valid_i} : '0;
    last_q <= run_i ? {last_q[Delay-1:1], term_last_i} : '0;
  end

  wattle_window #(
      .Banks(Banks)
  ) u_window (
      .clk_i,
      .write_i,
      .write_addr_i,
      .write_data_i,
      .start_i (start_q),
      .window_o(window)
  );

  wire [WordBits-1:0] finished[Banks];
  logic [$clog2(Banks)-1:0] next_q;  // the word to send; RowWords when there is none
  logic publish_q;  // also while idle, which resets the sums and erases the last row

  for (genvar w = 0; w < RowWords; w++) begin : g_word
    wattle_accumulator #(
        .Weight(wattle_pkg::weight(N)),
        .Shifts(TurnBits % 2 == 1)
    ) u_accumulator (
        .clk_i,
        .valid_i(valid_q[Delay]),
        .negative_i(negative_q[Delay]),
        .last_i(publish_q),
        .shift_i(odd_q[Delay]),
        .window_i(window[WordBits*(Banks-w)-1-:WordBits+CoeffBits]),
        .product_o(finished[w])
    );
  end
  assign finished[RowWords] = '0;

  always_ff @(posedge clk_i) begin
    publish_q <= !run_i || last_q[Delay-1];
    if (!run_i) next_q <= '1;
    else if (last_q[Delay]) next_q <= '0;
    else if (next_q != '1) next_q <= next_q + 1'b1;
    product_valid_o <= run_i && next_q != '1;
    product_o <= finished[next_q];
  end

endmodule

`default_nettype wire
