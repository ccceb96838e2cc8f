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

`ifdef FORMAL
  // From the first reset on, this is a queue of two words: none is lost, repeated, changed or overtaken.
  logic was_reset_q = 1'b0;
  logic [1:0] held_q, kept;
  logic [Width-1:0] first_q, second_q;

  assign kept = held_q - 2'(out_valid_o && out_ready_i);

  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || rst_i;
    held_q <= rst_i ? '0 : kept + 2'(in_valid_i && in_ready_o);
    if (kept == 2'd0) first_q <= in_data_i;
    else if (kept != held_q) first_q <= second_q;
    if (kept == 2'd1) second_q <= in_data_i;

    if (was_reset_q) begin
      offers_the_first : assert (out_valid_o == (held_q != 2'd0) && (!out_valid_o || out_data_o == first_q));
      keeps_the_second :
      assert (spare_valid_q == (held_q == 2'd2) && (!spare_valid_q || spare_q == second_q));
      ready_unless_full : assert (held_q <= 2'd2 && in_ready_o == (!$past(rst_i) && held_q != 2'd2));
    end
  end
`endif

endmodule

`default_nettype wire
