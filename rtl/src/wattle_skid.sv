// A stream register at full rate, with no combinational path from any input to any output.

`default_nettype none

module wattle_skid #(
    parameter int Width = 8
) (
    input  wire              clk_i,
    input  wire              rst_i,
    input  wire              in_valid_i,
    output logic             in_ready_o,
    input  wire  [Width-1:0] in_data_i,
    output logic             out_valid_o,
    input  wire              out_ready_i,
    output logic [Width-1:0] out_data_o
);

  logic [Width-1:0] spare_q;  // the word that arrived as the output stalled
  logic spare_valid_q, waiting, stalled;

  assign waiting = spare_valid_q || (in_valid_i && in_ready_o);
  assign stalled = out_valid_o && !out_ready_i;

  always_ff @(posedge clk_i) begin
    out_valid_o   <= !rst_i && (waiting || stalled);
    spare_valid_q <= !rst_i && waiting && stalled;
    in_ready_o    <= !rst_i && !(waiting && stalled);
    if (!spare_valid_q) spare_q <= in_data_i;
    if (!stalled) out_data_o <= spare_valid_q ? spare_q : in_data_i;
  end

endmodule

`default_nettype wire
