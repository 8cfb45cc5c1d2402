#ifndef KG_BASE_PROCESS_H
#define KG_BASE_PROCESS_H

/* Process-wide settings that the library relies on. Call first in main. */
void kg_process_init(void);

#endif
