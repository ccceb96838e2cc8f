// Eight lanes of the multiplier: each sums one coefficient of the product, modulo 2048.
//
// A negative term adds the complement, which is one too few. So the sums start at Weight.

`default_nettype none

module wattle_accumulator #(
    parameter int Weight = 79,   // negative terms in a pass
    parameter bit Shifts = 1'b0  // whether the window may still be one coefficient off
) (
    input  wire         clk_i,
    input  wire         valid_i,
    input  wire         negative_i,
    input  wire         last_i,      // publish the sums, this term included, and start again
    input  wire         shift_i,     // skip the first coefficient
    input  wire  [98:0] window_i,    // nine coefficients
    output logic [87:0] product_o
);

  logic [87:0] addend, sum_q, sum_d;

  assign addend = valid_i ? (Shifts && shift_i ? window_i[87:0] : window_i[98:11]) ^ {88{negative_i}} : '0;

  for (genvar k = 0; k < 8; k++) begin : g_lane
    assign sum_d[11*k+:11] = sum_q[11*k+:11] + addend[11*k+:11];
  end

  always_ff @(posedge clk_i) begin
    sum_q <= last_i ? {8{11'(Weight)}} : sum_d;
    if (last_i) product_o <= sum_d;
  end

endmodule

`default_nettype wire
