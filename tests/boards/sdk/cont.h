/* Stands in for the ESP8266 core's header. */
#ifndef STAND_IN_CONT_H
#define STAND_IN_CONT_H

typedef struct {
    unsigned stack[1024];
} cont_t;

extern cont_t *g_pcont;

#endif
