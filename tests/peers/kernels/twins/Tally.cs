using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Tally : TsBehaviour
    {
        private int[] _counts = new int[0];
        private int _winner;

        [NetworkCallable]
        public void Run(int[] votes)
        {
            if (votes == null) votes = new int[0];
            _counts = new int[6];
            foreach (int vote in votes)
            {
                if (vote >= 0 && vote < 6) _counts[vote]++;
            }
            int most = 0;
            for (int map = 0; map < 6; map++)
            {
                int count = _counts[map];
                if (count < most) continue;
                most = count;
                _winner = map;
            }
        }
    }
}
