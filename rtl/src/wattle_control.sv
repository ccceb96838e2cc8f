// The bus protocol, and the order of the phases of each operation.
//
//   encrypt  Text, Skip, Salt, Blind, Turn, Mask, (Retry, Salt, ...) Reply, Send, Status
//   decrypt  Polynomial, Skip, Mask, Turn, Blind, Check, Reply, Send, Status
//
// A decryption goes through every phase whatever fails: failed_q only silences its reply.

`default_nettype none

module wattle_control #(
    parameter int N = 1499,
    localparam int BusBits = wattle_pkg::BusBits
) (
    input  wire                clk_i,
    input  wire                rst_i,
    // The buses, PDI and DO behind their stream registers.
    input  wire                pdi_valid_i,
    output logic               pdi_ready_o,
    input  wire  [BusBits-1:0] pdi_data_i,
    input  wire                sdi_valid_i,
    output logic               sdi_ready_o,
    input  wire  [       15:0] sdi_data_i,
    output logic               do_valid_o,
    input  wire                do_ready_i,
    output logic [BusBits-1:0] do_data_o,
    output logic               do_last_o,
    // The segment on PDI, followed by as many zeros as are wanted.
    output logic               word_valid_o,
    input  wire                loader_ready_i,
    output logic [BusBits-1:0] word_o,
    output logic [        7:0] length_o,
    // The phases.
    output logic               erase_o,
    output logic               decrypt_o,
    output logic               load_polynomial_o,
    output logic               load_private_o,
    output logic               load_text_o,
    output logic               load_salt_o,
    output logic               blind_o,             // sData is hashed, r drawn and r * h begun
    output logic               mask_o,              // the first product is finished, hashed and applied
    output logic               multiply_o,
    output logic               send_o,
    // What the phases report.
    input  wire                polynomial_done_i,
    input  wire                filler_i,
    input  wire                text_loaded_i,
    input  wire                salt_wanted_i,
    input  wire                key_ready_i,
    input  wire                sampler_done_i,
    input  wire                sampler_short_i,
    input  wire                mask_done_i,
    input  wire                mask_failed_i,
    input  wire                product_done_i,
    input  wire                differs_i,
    // The reply.
    input  wire                ciphertext_valid_i,
    input  wire  [BusBits-1:0] ciphertext_i,
    input  wire  [BusBits-1:0] message_i,
    input  wire  [        7:0] message_length_i,
    output logic               reply_ready_o
);

  // Instructions, statuses and segment types: the top four bits of a word.
  localparam logic [3:0] Encrypt = 4'h2, Decrypt = 4'h3, LoadKey = 4'h4, EraseKeys = 4'h5;
  localparam logic [3:0] LoadPrivate = 4'h7, Success = 4'he, Failure = 4'hf;
  localparam logic [3:0] Plaintext = 4'h4, Ciphertext = 4'h5, Key = 4'hc;
  localparam logic [3:0] FinalSegment = 4'b0011;

  localparam int PackedBytes = wattle_pkg::packed_bytes(N);
  localparam int MaxLength = wattle_pkg::message_bytes(N);
  localparam int PrivateBytes = 4 * wattle_pkg::weight(N);

  typedef enum logic [4:0] {
    Reset,
    Erase,
    Idle,
    Header,
    Polynomial,
    Text,
    Skip,        // drops what is left of a segment that is too long, or refused
    KeyOpening,  // the instruction and the header on SDI
    KeyTerms,
    Salt,
    Blind,
    Turn,        // lets the hash start afresh
    Mask,
    Retry,
    Check,
    Reply,
    Send,
    Status
  } state_e;

  state_e state_q, state_d;
  logic [3:0] command_q, command_d;  // zero during the erasure that follows a reset
  logic [15:0] left_q, left_d;  // bytes of the segment still on its bus
  logic [8:0] count_q, count_d;
  logic [7:0] length_d;
  logic failed_q, failed_d, has_public_q, has_public_d, has_private_q, has_private_d;

  logic [3:0] code;
  logic [15:0] announced, left_after_word;
  logic encrypt, known, exhausted, word_ready, term_wanted;
  logic [3:0] word_bytes;

  assign code = pdi_data_i[63:60];
  assign announced = pdi_data_i[47:32];
  assign known = code == Encrypt || code == Decrypt || code == LoadKey || code == LoadPrivate ||
      code == EraseKeys;
  assign encrypt = command_q == Encrypt;
  assign decrypt_o = command_q == Decrypt;

  assign erase_o = state_q == Erase;
  assign load_polynomial_o = state_q == Polynomial;
  assign load_private_o = state_q == KeyTerms && !failed_q;
  assign load_text_o = state_q == Text;
  assign load_salt_o = encrypt && !failed_q && (state_q == Text || state_q == Skip || state_q == Salt);
  assign blind_o = state_q == Blind;
  assign mask_o = state_q == Mask;
  assign multiply_o = blind_o || mask_o || state_q == Check || (state_q == Turn && encrypt);
  assign send_o = state_q == Reply || state_q == Send;

  assign exhausted = left_q == '0;
  assign word_bytes = left_q[15:3] != '0 ? 4'd8 : {1'b0, left_q[2:0]};
  assign left_after_word = left_q[15:3] != '0 ? left_q - 16'd8 : '0;
  assign word_valid_o = pdi_valid_i || exhausted;
  assign word_ready = load_polynomial_o ? loader_ready_i : load_text_o || state_q == Skip;
  assign word_o = pdi_data_i & ~({BusBits{1'b1}} >> {word_bytes, 3'b0});
  assign pdi_ready_o = state_q == Idle || state_q == Header || (word_ready && !exhausted);
  assign term_wanted = !exhausted && (failed_q || key_ready_i);
  assign sdi_ready_o = state_q == KeyOpening || (state_q == KeyTerms && term_wanted);

  // A decryption spends a cycle on every word of the longest message, sent or not.
  logic [15:0] reply_bytes;
  logic send_header, send_ciphertext, send_message;

  assign reply_bytes = encrypt ? 16'(PackedBytes) : 16'(message_length_i);
  assign send_header = state_q == Reply && !failed_q;
  assign send_ciphertext = state_q == Send && encrypt && ciphertext_valid_i;
  assign send_message = state_q == Send && decrypt_o && !failed_q && !exhausted;
  assign reply_ready_o = state_q == Send && do_ready_i;
  assign do_last_o = state_q == Status;
  assign do_valid_o = send_header || send_ciphertext || send_message || do_last_o;

  // DO is zero between words, so that a refused message never shows on its wires.
  always_comb begin
    do_data_o = '0;
    if (send_header) do_data_o[63:32] = {encrypt ? Ciphertext : Plaintext, FinalSegment, 8'b0, reply_bytes};
    if (send_ciphertext) do_data_o = do_data_o | ciphertext_i;
    if (send_message) do_data_o = do_data_o | message_i;
    if (do_last_o) do_data_o[63:60] = failed_q ? Failure : Success;
  end

  always_comb begin
    state_d = state_q;
    command_d = command_q;
    left_d = left_q;
    count_d = '0;
    length_d = length_o;
    failed_d = failed_q;
    has_public_d = has_public_q;
    has_private_d = has_private_q;

    if (word_ready && pdi_valid_i) left_d = left_after_word;

    case (state_q)
      Erase: begin
        // The largest memories hold 512 words. The registers after them follow by themselves.
        {left_d, length_d, failed_d, has_public_d, has_private_d} = '0;
        count_d = count_q + 1'b1;
        if (count_q == '1 && command_q == EraseKeys) state_d = Status;
        else if (count_q == '1) state_d = Idle;
      end
      Idle: begin
        failed_d = 1'b0;
        if (pdi_valid_i) begin
          command_d = code;
          if (code == EraseKeys) state_d = Erase;
          else if (code == LoadPrivate) state_d = KeyOpening;
          else state_d = Header;
          if (!known || pdi_data_i[59:0] != '0) begin
            failed_d = 1'b1;
            state_d  = Status;
          end
        end
      end
      Header: begin
        if (pdi_valid_i) begin
          left_d   = announced;
          length_d = announced[7:0];
          if (encrypt) begin
            failed_d = code != Plaintext || announced > 16'(MaxLength) || !has_public_q;
            if (failed_d) state_d = Skip;
            else state_d = Text;
          end else if (decrypt_o) begin
            failed_d = code != Ciphertext || announced != 16'(PackedBytes) || !has_public_q || !has_private_q;
            state_d = Polynomial;
          end else begin
            failed_d = code != Key || announced != 16'(PackedBytes);
            state_d  = Polynomial;
          end
        end
      end
      Polynomial: begin
        if (polynomial_done_i) begin
          failed_d = failed_q || filler_i;
          state_d  = Skip;
        end
      end
      Text:   if (text_loaded_i) state_d = Skip;
      Skip: begin
        if (command_q == LoadKey) has_public_d = !failed_q;
        if (exhausted && decrypt_o) state_d = Mask;
        else if (exhausted && encrypt && !failed_q) state_d = Salt;
        else if (exhausted) state_d = Status;
      end
      KeyOpening: begin
        has_private_d = 1'b0;
        count_d = count_q + 9'(sdi_valid_i);
        if (sdi_valid_i) begin
          case (count_q[1:0])
            2'd0: failed_d = sdi_data_i != {LoadKey, 12'b0};
            2'd1: failed_d = failed_q || sdi_data_i[15:12] != Key;
            default: begin
              failed_d = failed_q || sdi_data_i != 16'(PrivateBytes);
              left_d   = sdi_data_i;
              state_d  = KeyTerms;
            end
          endcase
        end
      end
      KeyTerms: begin
        if (sdi_valid_i && sdi_ready_o) left_d = left_q[15:1] != '0 ? left_q - 16'd2 : '0;
        if (failed_q ? exhausted : sampler_done_i) begin
          failed_d = failed_q || sampler_short_i;
          has_private_d = !failed_d;
          state_d = Status;
        end
      end
      Salt:   if (!salt_wanted_i) state_d = Blind;
      Blind: begin
        if (sampler_done_i) begin
          failed_d = failed_q || sampler_short_i;
          if (encrypt) state_d = Turn;
          else state_d = Check;
        end
      end
      Turn: begin
        if (encrypt) state_d = Mask;
        else state_d = Blind;
      end
      Mask: begin
        if (mask_done_i) begin
          failed_d = failed_q || mask_failed_i;
          if (decrypt_o) state_d = Turn;
          else if (failed_d) state_d = Retry;
          else state_d = Reply;
        end
      end
      Retry: begin
        failed_d = 1'b0;
        state_d  = Salt;
      end
      Check: begin
        if (product_done_i) begin
          failed_d = failed_q || differs_i;
          state_d  = Reply;
        end
      end
      Reply: begin
        left_d = 16'(message_length_i);
        if (do_ready_i) state_d = Send;
      end
      Send: begin
        count_d = count_q;
        if (do_ready_i && (decrypt_o || ciphertext_valid_i)) begin
          left_d  = left_after_word;
          count_d = count_q + 1'b1;
          if (count_q == 9'(encrypt ? (PackedBytes - 1) / 8 : (MaxLength - 1) / 8)) state_d = Status;
        end
      end
      Status: if (do_ready_i) state_d = Idle;
      default: begin  // Reset
        command_d = '0;
        state_d   = Erase;
      end
    endcase
    if (rst_i) state_d = Reset;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    command_q <= command_d;
    left_q <= left_d;
    count_q <= count_d;
    length_o <= length_d;
    failed_q <= failed_d;
    has_public_q <= has_public_d;
    has_private_q <= has_private_d;
  end

`ifdef FORMAL
  // The protocol, from the first reset on, whatever the phases report. These registers watch the buses.
  logic was_reset_q = 1'b0;
  logic busy_q, replied_q;  // an instruction awaits its status; a reply's header has gone
  logic [13:0] owed_q;  // words that the header on PDI announced, and that have not been taken
  logic taken, sent, in_segment, computing;

  assign taken = pdi_valid_i && pdi_ready_o;
  assign sent = do_valid_o && do_ready_i;
  assign in_segment = state_q == Polynomial || state_q == Text || state_q == Skip;
  assign computing = state_q >= Salt && state_q <= Send;

  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || rst_i;
    if (taken) busy_q <= 1'b1;
    if (taken && busy_q) owed_q <= state_q == Header ? 14'((announced + 17'd7) >> 3) : owed_q - 1'b1;
    if (sent) replied_q <= 1'b1;
    if (rst_i || (sent && do_last_o)) {busy_q, replied_q, owed_q} <= '0;

    if (was_reset_q) begin
      one_status_each : assert (state_q == Idle ? !busy_q && !do_valid_o : busy_q || !(do_valid_o || taken));
      takes_no_more_than_announced : assert (!(in_segment && taken) || owed_q != '0);
      takes_all_before_answering : assert (!do_valid_o || owed_q == '0);
      failure_is_a_status_alone : assert (!do_last_o || replied_q == (!failed_q && (encrypt || decrypt_o)));
      zero_between_words : assert (do_valid_o || do_data_o == '0);
      sdi_only_for_a_private_key : assert (!sdi_ready_o || (busy_q && command_q == LoadPrivate));

      // What induction needs to know of each state.
      assert (state_q <= Status);
      assert (busy_q == (state_q == Erase ? command_q == EraseKeys : state_q > Idle));
      assert (owed_q == (in_segment ? 14'((left_q + 17'd7) >> 3) : '0));
      assert (state_q == Status || replied_q == (state_q == Send && !failed_q));
      assert (state_q != KeyTerms || command_q == LoadPrivate);
      assert (!computing || decrypt_o || (encrypt && state_q != Check && !(send_o && failed_q)));
    end
  end
`endif

endmodule

`default_nettype wire
