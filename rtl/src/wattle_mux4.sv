// A registered four-way multiplexer. As a module of its own it maps to one six-input LUT a bit.

`default_nettype none

module wattle_mux4 #(
    parameter int Width = 8
) (
    input  wire              clk_i,
    input  wire  [      1:0] select_i,
    input  wire  [Width-1:0] in0_i,
    input  wire  [Width-1:0] in1_i,
    input  wire  [Width-1:0] in2_i,
    input  wire  [Width-1:0] in3_i,
    output logic [Width-1:0] out_o
);

  always_ff @(posedge clk_i) begin
    out_o <= select_i[1] ? (select_i[0] ? in3_i : in2_i) : (select_i[0] ? in1_i : in0_i);
  end

endmodule

`default_nettype wire
