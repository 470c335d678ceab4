#!/bin/sh
# Usage, as root: with_slurm.sh FOLDER COMMAND...
# Runs COMMAND beside a one-machine SLURM that keeps its files in FOLDER. It all happens in private
# namespaces: the daemons see only loopback, the machine's own /etc/slurm is hidden and untouched,
# and every process ends with this script.
set -eu
if [ "$$" != 1 ]; then
    exec unshare --mount --net --uts --pid --fork --mount-proc --kill-child sh "$0" "$@"
fi
folder=$1
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # without a second address, name look-up fails

mkdir -p "$folder/etc" "$folder/state" "$folder/spool"
cat > "$folder/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$folder/jobs.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000 State=UNKNOWN
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
# The executor plugin drops SLURM_CONF, so the config has to be in the usual place.
mount --bind "$folder/etc" /etc/slurm
unset SLURM_CONF SLURM_CONF_SERVER

mungekey --create --keyfile "$folder/munge.key"
munged --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
    --pid-file "$folder/munge.pid" --log-file "$folder/munge.log" --seed-file "$folder/munge.seed"
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader --states=idle | grep -q localhost; do sleep 0.5; done'
"$@"
