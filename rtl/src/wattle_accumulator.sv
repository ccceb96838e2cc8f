// Eight lanes of the multiplier: each sums one coefficient of the product, modulo 2048.
//
// A negative term adds the complement, which is one too few. So the sums start at Weight.

`default_nettype none

module wattle_accumulator #(
    parameter int Weight = 79,  // negative terms in a pass
    parameter bit Shifts = 1'b0,  // whether the window may still be one coefficient off
    localparam int CoeffBits = wattle_pkg::CoeffBits,
    localparam int WordBits = wattle_pkg::WordBits
) (
    input wire clk_i,
    input wire valid_i,
    input wire negative_i,
    input wire last_i,  // publish the sums, this term included, and start again
    input wire shift_i,  // skip the first coefficient
    input wire [WordBits+CoeffBits-1:0] window_i,  // nine coefficients
    output logic [WordBits-1:0] product_o
);

  logic [WordBits-1:0] term, addend, sum_q, sum_d;

  assign term   = Shifts && shift_i ? window_i[0+:WordBits] : window_i[CoeffBits+:WordBits];
  assign addend = valid_i ? term ^ {WordBits{negative_i}} : '0;

  for (genvar k = 0; k < 8; k++) begin : g_lane
    localparam int Low = CoeffBits * k;
    assign sum_d[Low+:CoeffBits] = sum_q[Low+:CoeffBits] + addend[Low+:CoeffBits];
  end

  always_ff @(posedge clk_i) begin
    sum_q <= last_i ? {8{CoeffBits'(Weight)}} : sum_d;
    if (last_i) product_o <= sum_d;
  end

endmodule

`default_nettype wire
