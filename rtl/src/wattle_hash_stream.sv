// Expands a seed into the endless stream H(Z || 0) || H(Z || 1) || ..., where Z = H(seed).
//
// Core 0 hashes the seed. Then all cores hash counter blocks in step, 65 cycles a batch, while the
// batch before is read out. The seed arrives padded. Blocks may follow its true end, so that the
// time taken need not show its length.

`default_nettype none

module wattle_hash_stream #(
    parameter int Cores = 2,
    localparam int HashWordBits = wattle_pkg::HashWordBits
) (
    input  wire                     clk_i,
    input  wire                     run_i,        // low for a cycle starts afresh; for 20, erases
    input  wire                     in_valid_i,
    output logic                    in_ready_o,
    input  wire  [HashWordBits-1:0] in_data_i,
    input  wire                     in_ends_i,    // with a block's last word: the seed ends here (secret)
    input  wire                     in_last_i,    // with a block's last word: no block follows
    output logic                    out_valid_o,
    input  wire                     out_ready_i,
    output logic [HashWordBits-1:0] out_data_o
);

  localparam logic [2047:0] RoundConstants = {
    256'h428a2f98_71374491_b5c0fbcf_e9b5dba5_3956c25b_59f111f1_923f82a4_ab1c5ed5,
    256'hd807aa98_12835b01_243185be_550c7dc3_72be5d74_80deb1fe_9bdc06a7_c19bf174,
    256'he49b69c1_efbe4786_0fc19dc6_240ca1cc_2de92c6f_4a7484aa_5cb0a9dc_76f988da,
    256'h983e5152_a831c66d_b00327c8_bf597fc7_c6e00bf3_d5a79147_06ca6351_14292967,
    256'h27b70a85_2e1b2138_4d2c6dfc_53380d13_650a7354_766a0abb_81c2c92e_92722c85,
    256'ha2bfe8a1_a81a664b_c24b8b70_c76c51a3_d192e819_d6990624_f40e3585_106aa070,
    256'h19a4c116_1e376c08_2748774c_34b0bcb5_391c0cb3_4ed8aa4a_5b9cca4f_682e6ff3,
    256'h748f82ee_78a5636f_84c87814_8cc70208_90befffa_a4506ceb_bef9a3f7_c67178f2
  };
  localparam logic [255:0] Initial = wattle_pkg::Sha256Initial;
  localparam int ReadBits = $clog2(8 * Cores);

  (* rom_style = "logic" *) logic [HashWordBits-1:0] constants[64];

  initial for (int t = 0; t < 64; t++) constants[t] = RoundConstants[32*(63-t)+:32];

  typedef enum logic [1:0] {
    Idle,
    Absorb,
    AwaitZ,
    Squeeze
  } state_e;

  state_e state_q, state_d;
  logic [6:0] step_q;  // 0 to 63: the round being scheduled. 64: the block is finished.
  logic [4:0] counter_q;  // of core 0
  logic idle, loading, advance, finish, ends_q, last_q, batch_ready_q;

  // What the schedule did one and two cycles ago: the rounds follow it at that distance.
  logic [2:1] round_q, chain_q, keep_q, restart_q, batch_q;

  assign idle = state_q == Idle;
  assign loading = step_q[6:4] == '0;
  assign in_ready_o = state_q == Absorb && loading;
  assign finish = advance && step_q[6];

  always_comb begin
    state_d = state_q;
    advance = 1'b0;
    unique case (state_q)
      Idle: state_d = Absorb;
      Absorb: begin
        advance = !loading || in_valid_i;
        if (step_q[6] && last_q) state_d = AwaitZ;
      end
      AwaitZ: if (restart_q[2]) state_d = Squeeze;
      Squeeze: advance = !(step_q[6] && batch_ready_q);
    endcase
    if (!run_i) state_d = Idle;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (idle || finish) step_q <= '0;
    else if (advance) step_q <= step_q + 1'b1;
    if (state_q != Squeeze) counter_q <= '0;
    else if (finish) counter_q <= counter_q + 5'(Cores);
    if (idle) {ends_q, last_q} <= '0;
    else if (in_ready_o) {ends_q, last_q} <= {in_ends_i, in_last_i};

    round_q   <= {round_q[1], advance && !step_q[6]};
    chain_q   <= {chain_q[1], finish};
    keep_q    <= {keep_q[1], finish && state_q == Absorb && ends_q};
    restart_q <= {restart_q[1], finish && last_q};
    batch_q   <= {batch_q[1], finish && state_q == Squeeze};
    if (idle) {round_q, chain_q, keep_q, restart_q, batch_q} <= '0;
  end

  // The cores.
  logic [255:0] chaining_q, digest, z_q;
  logic [256*Cores-1:0] states;  // core 0 highest
  logic [HashWordBits-1:0] constant_q, block_word;
  logic restart;

  assign restart = idle || restart_q[2];

  // A counter block, but for the counter: Z, then the padding of 36 bytes.
  assign block_word = !step_q[3] ? z_q[{~step_q[2:0], 5'b0}+:32] :
                      step_q[2:0] == 3'd1 ? 32'h8000_0000 : step_q[2:0] == 3'd7 ? 32'd288 : '0;

  for (genvar i = 0; i < Cores; i++) begin : g_core
    logic [4:0] counter;
    assign counter = step_q[3:0] == 4'd8 ? counter_q + 5'(i) : '0;

    wattle_sha256_core #(
        .Chained(i == 0)
    ) u_core (
        .clk_i,
        .shift_i(idle || (advance && !step_q[6])),
        .load_i(loading),
        .word_i(i == 0 && state_q == Absorb ? in_data_i : block_word | 32'(counter)),
        .constant_i(constant_q),
        .restart_i(restart),
        .resume_i(chain_q[2]),
        .chain_i(digest),
        .round_i(round_q[2]),
        .state_o(states[256*(Cores-1-i)+:256])
    );
  end

  for (genvar j = 0; j < 8; j++) begin : g_digest
    assign digest[32*j+:32] = chaining_q[32*j+:32] + states[256*(Cores-1)+32*j+:32];
  end

  always_ff @(posedge clk_i) begin
    constant_q <= constants[step_q[5:0]];
    if (restart) chaining_q <= Initial;
    else if (chain_q[2]) chaining_q <= digest;
    if (idle) z_q <= '0;
    else if (keep_q[2]) z_q <= digest;
  end

  // The finished batch. One adder adds the initial value to each word as it leaves.
  logic [256*Cores-1:0] finished_q;
  logic [ReadBits-1:0] read_q;  // counts down
  logic out_free;

  assign out_free = !out_valid_o || out_ready_i;

  always_ff @(posedge clk_i) begin
    if (idle || batch_q[2]) begin
      finished_q <= states;
      read_q <= ReadBits'(8 * Cores - 1);
      batch_ready_q <= !idle;
    end else if (batch_ready_q && out_free) begin
      read_q <= read_q == '0 ? '0 : read_q - 1'b1;
      batch_ready_q <= read_q != '0;
    end
    if (out_free) out_data_o <= finished_q[{read_q, 5'b0}+:32] + Initial[{read_q[2:0], 5'b0}+:32];
    out_valid_o <= run_i && !idle && (batch_ready_q || !out_free);
  end

endmodule

`default_nettype wire
