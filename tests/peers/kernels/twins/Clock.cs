using System;
using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Clock : TsBehaviour
    {
        private string _text = "";

        [NetworkCallable]
        public void Run(int ms)
        {
            int seconds = Math.Max(ms, 0) / 1000;
            int minutes = seconds / 60;
            _text = minutes < 60 ? $"{minutes}:{seconds % 60:D2}" : $"{minutes / 60}:{minutes % 60:D2}:{seconds % 60:D2}";
        }
    }
}
