// Cuts a stream of bits, highest first, into words of another width. The narrower side never waits.

`default_nettype none

module wattle_gearbox #(
    parameter int In    = 64,  // bits in an input word
    parameter int Out   = 88,  // bits in an output word
    parameter int Unit  = 8,   // a power of two that divides both
    parameter int Slack = 0    // further bits held, for a source that cannot wait
) (
    input  wire            clk_i,
    input  wire            clear_i,      // empties it
    input  wire            in_valid_i,
    output logic           in_ready_o,
    input  wire  [ In-1:0] in_data_i,
    output logic           out_valid_o,
    input  wire            out_ready_i,
    output logic [Out-1:0] out_data_o
);

  localparam int Capacity = In + Out + Slack - Unit;
  localparam int ShiftBits = $clog2((In + Slack) / Unit);
  localparam int LevelBits = $clog2(Capacity / Unit + 1) + 1;
  localparam logic signed [LevelBits-1:0] InUnits = LevelBits'(In / Unit);
  localparam logic signed [LevelBits-1:0] OutUnits = LevelBits'(Out / Unit);
  localparam logic signed [LevelBits-1:0] SlackUnits = LevelBits'(Slack / Unit);

  // New words enter at the low end. The level counts the units held beyond one output word.
  logic [Capacity-1:0] bits_q;
  logic signed [LevelBits-1:0] level_q, level_d;
  logic push, pop;

  assign out_valid_o = !level_q[LevelBits-1];
  assign out_data_o = Out'(bits_q >> (Unit * level_q[ShiftBits-1:0]));
  assign in_ready_o = level_q < SlackUnits || (pop && level_q < OutUnits + SlackUnits);
  assign pop = out_valid_o && out_ready_i;
  assign push = in_valid_i && in_ready_o;
  assign level_d = level_q + (push && pop ? InUnits - OutUnits : push ? InUnits : pop ? -OutUnits : '0);

  always_ff @(posedge clk_i) begin
    level_q <= clear_i ? -OutUnits : level_d;
    if (clear_i) bits_q <= '0;
    else if (push) bits_q <= Capacity'({bits_q, in_data_i});
  end

endmodule

`default_nettype wire
